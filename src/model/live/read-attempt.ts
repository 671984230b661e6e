import type { ProtocolName } from "../../schema/recording.js";
import { endingOf, streamedTokens } from "../protocols/others.js";
import { BROKE_OFF, emptyReply, readReply, readUnfinished, withoutTornLine } from "../protocols/read-reply.js";
import { writeReply } from "../protocols/write-reply.js";
import type { Call, EncodedReply, HttpResponse, Reply } from "../types.js";
import type { Attempt, Limits } from "./attempt.js";
import { LitellmError, type ParsedReply } from "./litellm.js";

/** Ollama ends a stream, with no last line and no error, once the model has sent one token this often in a row. */
const LOOP_TOKENS = 30;
const LOOP = new RegExp(`(.{1,32})\\1{${LOOP_TOKENS - 1}}$`, "s");

export interface AttemptReader {
  call: Call;
  limits: Limits;
  protocol?: ProtocolName;
  /** Has litellm read a response in any other protocol. */
  parse(response: HttpResponse): Promise<ParsedReply>;
}

/** The response as it is recorded. Throws if it holds no complete reply. */
export async function readAttempt(attempt: Attempt, reader: AttemptReader): Promise<EncodedReply> {
  const { call, limits, protocol } = reader;
  const { status, contentType, body, endless } = attempt;
  // Refusals read alike in every protocol.
  if (status < 200 || status > 299) return checked({ protocol: protocol ?? "openai", status, contentType, body });
  if (!protocol) return writeReply(call, await readByLitellm(attempt, reader));
  if (endless) {
    const unfinished = readUnfinished(protocol, body);
    if (!unfinished) throw new Error(`the response passed ${limits.maxBytes / 2 ** 20} MiB and held no reply`);
    return writeReply(call, cutBack(unfinished, limits));
  }
  try {
    return checked({ protocol, status, contentType, body });
  } catch (error) {
    const unfinished = readUnfinished(protocol, body);
    // That is the model's doing, so asking again would only hide it.
    if (unfinished && endsInLoop(unfinished, attempt, call)) return writeReply(call, unfinished);
    throw error;
  }
}

function checked(response: EncodedReply): EncodedReply {
  readReply(response);
  return response;
}

async function readByLitellm(attempt: Attempt, { parse, limits }: AttemptReader): Promise<Reply> {
  const body = attempt.endless ? withoutTornLine(attempt.body) : attempt.body;
  const ending = attempt.endless ? "length" : endingOf(body);
  if (ending === "context") return { ...emptyReply(), finish: ending };
  let parsed: ParsedReply;
  try {
    parsed = await parse({ ...attempt, body });
  } catch (error) {
    // litellm takes a reply for an error if it was cut off before its text began.
    if (error instanceof LitellmError && ending === "length" && !attempt.endless)
      return { ...emptyReply(), finish: ending };
    throw error;
  }
  const { text, reasoning, input, output, finish } = parsed;
  if (!ending && !finish) throw new Error(BROKE_OFF);
  const cutOff = ending === "length" || finish === "length";
  const tokens = streamedTokens(body) ?? { input, output };
  const reply: Reply = { text, reasoning, tokens, finish: cutOff ? "length" : "stop" };
  return cutOff ? cutBack(reply, limits) : reply;
}

function cutBack(reply: Reply, { maxCharacters }: Limits): Reply {
  // Half of a surrogate pair at the end would crash Aider.
  const shorten = (text: string): string => text.slice(0, maxCharacters).toWellFormed();
  return { ...reply, text: shorten(reply.text), reasoning: shorten(reply.reasoning) };
}

function endsInLoop({ text, reasoning }: Reply, { body }: Attempt, { stream }: Call): boolean {
  if (stream && body.toString().split("\n").length <= LOOP_TOKENS) return false;
  const tail = (text || reasoning).slice(-1500);
  // Ollama compares tokens without their whitespace.
  return tail.length - tail.trimEnd().length >= LOOP_TOKENS || LOOP.test(tail.replace(/\s/g, ""));
}
