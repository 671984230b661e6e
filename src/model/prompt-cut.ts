import type { Chat, Message, Reply } from "./types.js";

/** No context is this small. Such a count is a placeholder, or only what an old server's cache did not hold. */
export const LEAST_CREDIBLE_COUNT = 128;

/**
 * The pieces that tokenizers split text into before they look anything up, so that no token spans two: a word with
 * the one character before it, a number, a run of punctuation. Whitespace can be nearly free, and counts for nothing.
 */
const PIECE = /[^\n\p{L}\p{N}]?[\p{L}\p{M}]+(?:'\p{L}+)?|\p{N}+| ?[^\s\p{L}\p{N}]+[\r\n/]*/gu;
const MARGIN = 0.9;

/** Gateways that have no count from the model report a quarter of the characters. */
const CHARACTERS_PER_TOKEN = 4;

/** Whether the server counted fewer tokens than a tokenizer can find in the prompt, and so read only a part of it. */
export function promptWasCut(chat: Chat, counted: number | null): boolean {
  if (counted === null || counted < LEAST_CREDIBLE_COUNT) return false;
  // Ollama cuts a long message to the context exactly, which shows a cut too small for the floor.
  return counted === chat.context || counted < leastTokens(chat.messages.map(textRead).join("\n"));
}

/**
 * Whether a prompt overflowed a context of known size. `estimate` is its tokens by litellm's tokenizer. A model's own
 * tokenizer finds from a twentieth fewer to a third more.
 */
export function overflowed(context: number, estimate: number, { input, output }: Reply["tokens"]): boolean {
  if (estimate * 0.95 > context) return true;
  if (input === null || input < LEAST_CREDIBLE_COUNT) return false;
  // The server made room in mid-reply by forgetting the start of the prompt.
  if (input + (output ?? 0) > context) return true;
  // The prompt may not have fitted, and the server counted less than it holds.
  return estimate * 1.35 > context && input < estimate * MARGIN;
}

/** A floor under the tokens of a text, whatever the model. */
export function leastTokens(text: string): number {
  return Math.floor(MARGIN * Math.min(text.match(PIECE)?.length ?? 0, text.length / CHARACTERS_PER_TOKEN));
}

/** Chat templates leave out the reasoning of earlier replies, which is no loss. */
function textRead({ role, content }: Message): string {
  return role === "assistant" ? (content.split("</think>").at(-1) ?? "") : content;
}
