import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../schema/job.js";
import { LEAST_CREDIBLE_COUNT } from "../prompt-cut.js";
import { fillerOf } from "./probe-context.js";

/** A prompt that a server has answered. */
export interface CountedPrompt {
  messages: JsonObject[];
  /** Its tokens by litellm's tokenizer, and as the server counted them. */
  estimate: number;
  counted: number | null;
}

/** Sends these messages, and gives the server's count of them. `null` where there is none. */
export type CountTokens = (messages: JsonObject[]) => Promise<number | null>;

const ADDED_TOKENS = 64;
/** Contexts come in multiples of these. */
const CONTEXT_STEPS = [512, 1000];

/**
 * Finds the prompts that a server cuts without saying what its context is. A low count alone proves nothing, since
 * tokenizers differ. So a doubtful prompt is sent again with some words added at its front, which a server that has
 * read it whole must count too.
 */
export class HiddenContext {
  #longestWhole = 0;
  #shortestCut = Infinity;
  /** The most tokens that the server has counted for each of litellm's. */
  #highestRatio = 1;

  async wasCut(prompt: CountedPrompt, countTokens: CountTokens): Promise<boolean> {
    const { messages, estimate, counted } = prompt;
    if (counted === null || counted < LEAST_CREDIBLE_COUNT || isQuarterOfCharacters(counted, messages)) return false;
    this.#highestRatio = Math.max(this.#highestRatio, counted / estimate);
    // How many more a tokenizer finds depends on the text, so that figure gets more room.
    const isLow = counted / estimate < Math.max(0.97, 0.9 * this.#highestRatio);
    const fillsContext = CONTEXT_STEPS.some((step) => (counted + 1) % step <= 1);
    if (estimate <= this.#longestWhole || !(isLow || fillsContext)) return false;
    if (estimate >= this.#shortestCut) return true;

    const again = await countTokens(withWordsAdded(messages));
    if (again === null) return false;
    const isCut = again - counted < ADDED_TOKENS / 2;
    if (isCut) this.#shortestCut = Math.min(this.#shortestCut, estimate);
    else this.#longestWhole = Math.max(this.#longestWhole, estimate);
    return isCut;
  }
}

/** Such a count is a gateway's own, and says nothing of what the model read. */
function isQuarterOfCharacters(counted: number, messages: JsonObject[]): boolean {
  const characters = messages.map(({ content }) => (typeof content === "string" ? content : "")).join("").length;
  return Math.abs(counted - characters / 4) <= messages.length;
}

/** A server that drops whole messages keeps the system's, and drops the first of the user's first. */
function withWordsAdded(messages: JsonObject[]): JsonObject[] {
  const first = messages.find(({ role }) => role === "user");
  return messages.map((message) => (message === first ? startedWith(fillerOf(ADDED_TOKENS), message) : message));
}

export function withNewStart(messages: JsonObject[]): JsonObject[] {
  return messages.map((message, at) => (at === 0 ? startedWith(randomUUID().slice(0, 8), message) : message));
}

function startedWith(words: string, message: JsonObject): JsonObject {
  const { content } = message;
  const text = `${words}\n`;
  return { ...message, content: Array.isArray(content) ? [{ type: "text", text }, ...content] : text + content };
}
