import { isEventStream } from "./read-reply.js";
import type { Chat, Protocol, RawResponse, Reply } from "./types.js";

/** Ollama ends a stream, with no last line and no error, once the model has sent one token this often in a row. */
const LOOP_TOKENS = 30;
const LOOP = new RegExp(`(.{1,32})\\1{${LOOP_TOKENS - 1}}$`, "s");

/** The response as a client can use it, which nearly always is the same bytes. Throws if it holds no complete reply. */
export function usableResponse(response: RawResponse, protocol: Protocol, chat: Chat): RawResponse {
  let reply: Reply;
  try {
    reply = protocol.readReply(response);
  } catch (error) {
    const partial = response.status === 200 ? partialReply(protocol, response.body) : undefined;
    // That is the model's doing, and the same seed would do it again.
    const looped = partial && endsInLoop(partial.text || partial.reasoning);
    if (looped && (!chat.stream || response.body.toString().split("\n").length > LOOP_TOKENS))
      return protocol.writeReply(chat, partial);
    throw error;
  }
  // From a server that ignores `stream`, Aider would read an empty reply, and right code would seem lost to the format.
  const misshapen = protocol.name !== "ollama" && isEventStream(response.body) !== chat.stream;
  return misshapen && reply.finish !== "context" ? protocol.writeReply(chat, reply) : response;
}

/** What an unfinished stream has said, if it can be read and has said anything. */
export function partialReply(protocol: Protocol, body: Buffer): Reply | undefined {
  try {
    const reply = protocol.readPartial(body);
    return reply.text || reply.reasoning ? reply : undefined;
  } catch {
    return undefined;
  }
}

/** Ollama compares tokens without their whitespace. */
function endsInLoop(text: string): boolean {
  const tail = text.slice(-1500);
  return tail.length - tail.trimEnd().length >= LOOP_TOKENS || LOOP.test(tail.replace(/\s/g, ""));
}
