import type { Chat, Reply } from "./types.js";

/** Below this, a prompt fits any context, and a server's count says more about the server than about the prompt. */
const SMALLEST_CONTEXT = 256;

/** Whether the server counted fewer tokens than any tokenizer would find in the prompt, and so read only a part of it. */
export function promptWasCut(chat: Chat, reply: Reply): boolean {
  const counted = reply.tokens.input;
  if (!counted || reply.finish === "context") return false;
  const least = leastTokens(chat.messages.map(({ content }) => content).join("\n"));
  return least > SMALLEST_CONTEXT && counted < least;
}

/** A floor under the tokens of a text. */
export function leastTokens(text: string): number {
  return Math.floor((text.match(/[\p{L}\p{M}]+|\p{N}+/gu)?.length ?? 0) * 0.9);
}
