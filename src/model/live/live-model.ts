import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject, OwnSettings } from "../../schema/job.js";
import { overflowed, promptWasCut } from "../prompt-cut.js";
import { readReply } from "../protocols/read-reply.js";
import { Refusal } from "../protocols/refusal.js";
import { isContinuation, isJsonObject, readRequest } from "../request.js";
import { isPassedHeader, reachesOutside } from "../run-settings.js";
import { settingsIn } from "../sent-settings.js";
import { type Call, EndpointError, type ModelResponse, NoMoreReplies, type Reply } from "../types.js";
import { amendRequest } from "./amend-request.js";
import { type Attempt, attempt, type Limits } from "./attempt.js";
import { LONGEST_WAIT_MS, retryAfterMs, retryDelaysMs } from "./backoff.js";
import { ServerContext } from "./context.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf } from "./faults.js";
import { type CountTokens, HiddenContext, withNewStart } from "./hidden-context.js";
import { type CallTask, type Litellm, LitellmError, type PreparedRequest } from "./litellm.js";
import { readAttempt } from "./read-attempt.js";
import { quote, withoutSecrets } from "./secrets.js";

/** How one call is made, beyond what it holds. */
export interface AskOptions {
  signal: AbortSignal;
  /** Laid over the call's arguments. */
  settings?: JsonObject;
  /** Set for a call that Aider did not make, which then gets Aider's settings for the model. */
  own?: OwnSettings;
  fixedContext?: boolean;
  retryDelaysMs?: number[];
}

export type LiveLimits = Partial<Omit<Limits, "maxCharacters">>;

const STALL_MS = 600_000;
const MAX_RESPONSE_BYTES = 64 * 2 ** 20;

/** Four times what a token of code holds, so that only a server that ignores the request's limit gets this far. */
const CHARACTERS_PER_TOKEN = 16;
const LEAST_CHARACTERS = 65_536;
/** Where the request sets no limit. */
const MOST_CHARACTERS = 262_144;
/** Some servers refuse a lower limit. */
const SHORTEST_REPLY_TOKENS = 16;
const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict", "maxTokens"];

/** A model on its server. litellm writes each request, and this sends it, tries again and checks what comes back. */
export class LiveModel {
  readonly context: ServerContext;
  readonly #hiddenContext = new HiddenContext();

  constructor(
    private readonly id: string,
    readonly endpoint: Endpoint,
    private readonly litellm: Litellm,
    private readonly limits: LiveLimits = {},
    /** The servers that refuse to be asked for token counts, by their base. Models of one run share it. */
    private readonly refusingUsage = new Set<string>(),
  ) {
    this.context = new ServerContext(endpoint);
  }

  /** An abort rejects with the signal's reason, and a failure of the server with an EndpointError. */
  async ask(call: Call, options: AskOptions): Promise<ModelResponse> {
    const { response, estimate } = await this.#request(call, options);
    const { finish, tokens } = readReply(response);
    if (finish === "context") return response;
    const { messages } = call;
    const countTokens: CountTokens = (others) => this.#countTokens({ ...call, messages: others }, options);
    const chat = readRequest(response.request ?? call);
    // Some servers leave what their cache held out of the count, and no cache holds a prompt with a new start.
    const looksCut = promptWasCut(chat, tokens.input);
    const recounted = looksCut ? await countTokens(withNewStart(messages)) : null;
    const counted = recounted ?? tokens.input;
    if (looksCut && promptWasCut(chat, counted)) return { ...response, promptCut: true };
    if (estimate === null) return { ...response, promptCut: false };
    const context = await this.context.size();
    const promptCut =
      context === undefined
        ? await this.#hiddenContext.wasCut({ messages, estimate, counted }, countTokens)
        : overflowed(context, estimate, { ...tokens, input: counted });
    return { ...response, promptCut };
  }

  /** A failure here must not cost the reply that is being checked. */
  async #countTokens(call: Call, options: AskOptions): Promise<number | null> {
    const settings = { ...options.settings, max_tokens: SHORTEST_REPLY_TOKENS };
    try {
      const { response } = await this.#request(call, { ...options, settings, retryDelaysMs: [] });
      return readReply(response).tokens.input || null;
    } catch {
      return null;
    }
  }

  /** `estimate` is the prompt's tokens by litellm's tokenizer, where the server may cut it. */
  async #request(call: Call, options: AskOptions): Promise<{ response: ModelResponse; estimate: number | null }> {
    // Many requests may share one signal, and Node warns of a leak at its eleventh listener.
    const signal = AbortSignal.any([options.signal]);
    const delays = options.retryDelaysMs ?? retryDelaysMs();
    const task = this.#taskOf(call, options);
    const wantsUsage = !this.refusingUsage.has(this.endpoint.base) && options.settings?.stream_options !== null;
    let usageRefused = false;
    let retries = 0;
    for (;;) {
      // Some providers sign each request, so each attempt is prepared anew.
      const prepared = await this.#prepare(task);
      const plain: JsonObject = JSON.parse(prepared.body);
      const amendments = { askForUsage: wantsUsage && !usageRefused, fixedContext: options.fixedContext ?? false };
      const fields = amendRequest(plain, this.endpoint.protocol, amendments);
      const body = Buffer.from(fields === plain ? prepared.body : JSON.stringify(fields));
      const sent = settingsIn(fields);
      const limits = this.#limitsFor(sent);
      const started = performance.now();
      let answer: Attempt | undefined;
      try {
        answer = await attempt(this.endpoint, { ...prepared, body, signal }, limits);
        const ms = Math.round(performance.now() - started);
        const response = await readAttempt(answer, {
          call: task.call,
          limits,
          protocol: this.endpoint.protocol,
          parse: (whole) => this.litellm.parse(task, whole, limits.maxCharacters),
        });
        const reply = readReply(response);
        if (isBlank(reply) && !isContinuation(call)) throw new Error("the response holds no text and no tokens");
        if (usageRefused) this.refusingUsage.add(this.endpoint.base);
        const facts = { ms, retries, request: "messages" in fields ? body : undefined, sent };
        const recorded = withoutSecrets(response, this.endpoint.secrets, task.call);
        return { response: { ...recorded, ...facts }, estimate: prepared.tokens };
      } catch (error) {
        signal.throwIfAborted();
        if (fields.stream_options && !plain.stream_options && mayRefuseUsage(error)) {
          usageRefused = true;
          continue;
        }
        // Not every model takes its own words to go on from. The reply then stays cut off.
        if (isContinuation(call) && isBadRequest(error)) throw new NoMoreReplies();
        const wait = this.#waitAfter(error, answer, delays, retries);
        retries += 1;
        await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  /** A call comes from the sandbox, and settings from a run that may be a stranger's. Neither chooses where the key goes. */
  #taskOf({ messages, stream, ...given }: Call, { settings = {}, own }: AskOptions): CallTask {
    const modelSettings = own?.modelSettings.map((entry) =>
      isJsonObject(entry.extra_params) ? { ...entry, extra_params: safeArguments(entry.extra_params) } : entry,
    );
    return {
      call: { ...safeArguments(given), model: this.id, messages, stream },
      settings: safeArguments(settings),
      own: own && modelSettings && { ...own, modelSettings },
      access: this.endpoint.access,
    };
  }

  async #prepare(task: CallTask): Promise<PreparedRequest> {
    const { chatUrl, shown, secrets } = this.endpoint;
    try {
      const prepared = await this.litellm.prepare(task, this.context.mayCutSilently);
      if (new URL(prepared.url).origin === new URL(chatUrl).origin) return prepared;
    } catch (error) {
      if (!(error instanceof LitellmError)) throw error;
      throw new EndpointError(`litellm cannot write the request: ${quote(error.message, secrets)}`, false);
    }
    throw new EndpointError(`The settings would send the request to another server than ${shown}.`, true);
  }

  #limitsFor(sent: JsonObject): Limits {
    const { requestTimeout, stallMs = STALL_MS, maxBytes = MAX_RESPONSE_BYTES } = this.limits;
    return { requestTimeout, stallMs, maxBytes, maxCharacters: maxCharactersOf(sent) };
  }

  /** Milliseconds until the next attempt. Throws where there is to be none. */
  #waitAfter(error: unknown, answer: Attempt | undefined, delays: number[], retries: number): number {
    const { message, retry, lasting } = faultOf(error, this.endpoint);
    const asked = answer ? retryAfterMs(answer.header) : 0;
    // OpenRouter's 402 with a wait means too much credit held by requests in flight, which passes.
    if (!retry && !(answer?.status === 402 && asked > 0)) throw new EndpointError(message, lasting);
    const delay = delays[retries];
    if (delay === undefined) {
      throw new EndpointError(retries > 0 ? `${message} Tried ${retries + 1} times.` : message, lasting);
    }
    if (asked > LONGEST_WAIT_MS) {
      const minutes = Math.ceil(asked / 60_000);
      throw new EndpointError(`${message} It asks for a wait of ${minutes} minutes: resume the run then.`, true);
    }
    // Trials that failed together must not all return together.
    return Math.max(asked, delay * (1 + Math.random() / 4));
  }
}

function safeArguments(given: JsonObject): JsonObject {
  const safe = Object.fromEntries(Object.entries(given).filter(([name]) => !reachesOutside(name)));
  if (!isJsonObject(given.extra_headers)) return safe;
  const headers = Object.entries(given.extra_headers).filter(([name]) => isPassedHeader(name));
  return { ...safe, extra_headers: Object.fromEntries(headers) };
}

function maxCharactersOf(sent: JsonObject): number {
  const limit = TOKEN_LIMITS.map((name) => sent[name]).find((value) => typeof value === "number" && value > 0);
  return typeof limit === "number" ? Math.max(LEAST_CHARACTERS, limit * CHARACTERS_PER_TOKEN) : MOST_CHARACTERS;
}

/** A model that has nothing to say still spends a token on saying so. */
function isBlank({ text, reasoning, finish, tokens }: Reply): boolean {
  return finish === "stop" && text === "" && reasoning === "" && !tokens.output;
}

function isBadRequest(error: unknown): error is Refusal {
  return error instanceof Refusal && [400, 422].includes(error.status);
}

/** Not every server names the field that it refuses. */
function mayRefuseUsage(error: unknown): boolean {
  if (error instanceof Refusal && /stream_options|include_usage/.test(error.message)) return true;
  return isBadRequest(error) && !/temperature|tokens|model|key|limit|credit/i.test(error.message);
}
