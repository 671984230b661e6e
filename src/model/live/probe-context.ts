import type { Reply } from "../types.js";

export interface ContextProbe {
  /** `null` where the server reports no token counts. A prompt that was refused as too long counts as cut. */
  cut: boolean | null;
  /** Tokens in the prompt, at the least. */
  sent: number;
  counted: number | null;
  /** The server said that the prompt is too long, where others cut it silently. */
  refused?: boolean;
}

/** Past the defaults of 2,048, 4,096 and 8,192 that servers cut to, and still cheap. */
const LONGEST_PROBE = 10_000;

/** Each is one token in every common vocabulary, and no vocabulary in use joins two. */
const WORDS = "red tree house water light stone road field book door".split(" ");

/** Sends one long prompt and compares the server's count with it. This costs its tokens. */
export async function probeContext(ask: (prompt: string) => Promise<Reply>, context = Infinity): Promise<ContextProbe> {
  const sent = Math.min(LONGEST_PROBE, Math.floor(context * 0.75));
  // The random start keeps any prompt cache out of the count.
  const reply = await ask(`${Math.random().toString(36).slice(2)} ${fillerOf(sent)}\n\nAnswer with the word OK.`);
  if (reply.finish === "context") return { cut: true, sent, counted: null, refused: true };
  const counted = reply.tokens.input || null;
  return { cut: counted === null ? null : counted < sent * 0.95, sent, counted };
}

/** A text of at least so many tokens. */
export function fillerOf(tokens: number): string {
  return Array.from({ length: tokens }, (_, index) => WORDS[index % WORDS.length]).join(" ");
}
