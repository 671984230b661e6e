import { z } from "zod";

/** An error that a server sent: with an error status, or in the middle of a response that began well. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  /** `status` is the HTTP status, or the one that an error in mid-stream stands for. `code` is the server's word for it. */
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
  ) {
    super(message);
  }

  /** The prompt does not fit. A rate limit also speaks of too many tokens, but passes. */
  get isAboutContext(): boolean {
    if ([401, 402, 403, 429].includes(this.status) || this.isAboutReplyLimit) return false;
    return PROMPT_TOO_LONG.test(`${this.code} ${this.message}`);
  }

  /** The prompt fits, and the room that the request asks for its reply does not. */
  get isAboutReplyLimit(): boolean {
    const context = /context length is (?:only )?(\d+)/i.exec(this.message)?.[1];
    const prompt = /(\d+) (?:input tokens|in the messages)/i.exec(this.message)?.[1];
    if (context && prompt) return Number(prompt) < Number(context);
    return /max_(completion_)?tokens['`"]? is too large/i.test(this.message);
  }
}

const PROMPT_TOO_LONG = new RegExp(
  [
    "context_length_exceeded|exceed_context_size|ContextWindowExceeded",
    "maximum (context|prompt) (length|limit)",
    "(prompt|input) (is )?too long",
    "exceeds? (the |your )?(available |model's |max(imum)? )?context (size|length|window|limit)",
    "(longer|greater|larger) than the (model's |maximum )?(context|model) (length|size)",
    "input tokens exceed the configured limit",
    "input token count.* exceeds the maximum",
    "tokens when context (the )?overflows",
    "cannot truncate prompt with n_keep",
    "context size has been exceeded",
    "`inputs` tokens \\+ `max_new_tokens` must be|`inputs` must have less than",
    "range of input length should be",
    "reduce the length of the messages",
    "exceeded model token limit|tokens_limit_reached",
    "(prompt|input) has \\d+ tokens,? which exceeds|tokens in the (prompt|input) cannot exceed",
    // vLLM gives the reply what the prompt leaves of the context.
    "max_tokens must be at least 1, got -\\d",
  ].join("|"),
  "i",
);

const STATUS_BY_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
};

const word = z.string().optional().catch(undefined);
const detailSchema = z.object({
  message: word,
  type: word,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  /** OpenRouter puts the provider's own error here, under a message that says little. */
  metadata: z.object({ raw: word }).optional().catch(undefined),
  /** Google says only here whether a quota is for the minute or the day. */
  details: z
    .array(z.object({ violations: z.array(z.object({ quotaId: word })).optional() }))
    .optional()
    .catch(undefined),
});

/** The refusal in a response with an error status, whatever its body holds. */
export function refusalOf(status: number, body: Buffer): Refusal {
  const text = body.toString().trim();
  try {
    const document: unknown = JSON.parse(text);
    const first: unknown = Array.isArray(document) ? document[0] : document;
    const { message, code } = refusalIn(first) ?? describe(first);
    return new Refusal(message, status, code);
  } catch {
    return new Refusal(text, status);
  }
}

/** The refusal that one document of a response holds, if any. */
export function refusalIn(document: unknown): Refusal | undefined {
  if (typeof document !== "object" || document === null) return undefined;
  if ("error" in document && document.error) return describe(document.error);
  return "object" in document && document.object === "error" ? describe(document) : undefined;
}

/** The provider, not the model, ended the reply. What came before is no fair sample of the model's work. */
export function filtered(): Refusal {
  return new Refusal("the provider's content filter stopped the reply", 400);
}

function describe(error: unknown): Refusal {
  if (typeof error === "string") return new Refusal(error, 500);
  const {
    message = JSON.stringify(error),
    type = "",
    code = "",
    metadata,
    details = [],
  } = detailSchema.safeParse(error).data ?? {};
  const quotas = details.flatMap(({ violations = [] }) => violations.map(({ quotaId }) => quotaId));
  const status = Number(code) >= 400 && Number(code) < 600 ? Number(code) : (STATUS_BY_TYPE[type] ?? 500);
  return new Refusal(
    metadata?.raw ? `${message}: ${metadata.raw}` : message,
    status,
    [type, code, ...quotas].join(" ").trim(),
  );
}
