import type { Chat, Message, Reply } from "./types.js";

/** No context is this small. Such a count is a placeholder, or only what an old server's cache did not hold. */
const LEAST_CREDIBLE_COUNT = 128;

/**
 * The pieces that tokenizers split text into before they look anything up, so that no token spans two: a word with
 * the one character before it, a number, a run of punctuation. Whitespace can be nearly free, and counts for nothing.
 */
const PIECE = /[^\n\p{L}\p{N}]?[\p{L}\p{M}]+(?:'\p{L}+)?|\p{N}+| ?[^\s\p{L}\p{N}]+[\r\n/]*/gu;
const MARGIN = 0.9;

/** Gateways that have no count from the model report a quarter of the characters. */
const CHARACTERS_PER_TOKEN = 4;

/** Whether the server counted fewer tokens than a tokenizer can find in the prompt, and so read only a part of it. */
export function promptWasCut(chat: Chat, reply: Reply): boolean {
  const counted = reply.tokens.input ?? 0;
  if (counted < LEAST_CREDIBLE_COUNT) return false;
  // Ollama cuts a long message to the context exactly, which shows a cut too small for the floor.
  return counted === chat.context || counted < leastTokens(chat.messages.map(textRead).join("\n"));
}

/** A floor under the tokens of a text, whatever the model. */
export function leastTokens(text: string): number {
  return Math.floor(MARGIN * Math.min(text.match(PIECE)?.length ?? 0, text.length / CHARACTERS_PER_TOKEN));
}

/** Chat templates leave out the reasoning of earlier replies, which is no loss. */
function textRead({ role, content }: Message): string {
  return role === "assistant" ? (content.split("</think>").at(-1) ?? "") : content;
}
