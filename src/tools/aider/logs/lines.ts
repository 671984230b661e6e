import { closeSync, openSync, readSync } from "node:fs";
import { decoderFor } from "../../../base/text.js";

const CHUNK = 64 * 1024;
/** The rest of a longer line is dropped, so that a file with no line ends is not held whole. */
const LONGEST_LINE = 2_000_000;
const MOST_AHEAD = { lines: 50_000, characters: 8_000_000 };

/** A file's lines, streamed, with a view of those to come. Line ends, a BOM and invalid bytes do no harm. */
export class Lines {
  /** How many have been taken. */
  number = 0;
  /** The one that was taken last. */
  last = "";
  readonly #buffer = Buffer.allocUnsafe(CHUNK);
  #file: number | undefined;
  #decoder: ReturnType<typeof decoderFor> | undefined;
  #separator = "\n";
  #ready: string[] = [];
  #at = 0;
  #unfinished = "";

  constructor(path: string) {
    this.#file = openSync(path, "r");
  }

  /** `undefined` past the end of the file, or too far ahead. */
  peek(ahead = 0): string | undefined {
    while (this.#at + ahead >= this.#ready.length) {
      if (this.#file === undefined || (ahead > 0 && this.#isFull())) return undefined;
      this.#fill(this.#file);
    }
    return this.#ready[this.#at + ahead];
  }

  take(): string | undefined {
    const line = this.peek();
    if (line === undefined) return undefined;
    this.#at += 1;
    this.number += 1;
    this.last = line;
    return line;
  }

  takeMany(count: number): string[] {
    const taken: string[] = [];
    while (taken.length < count && this.peek() !== undefined) taken.push(this.take() ?? "");
    return taken;
  }

  /** How far ahead the first line is that passes the test; -1 if none within `most` does. */
  find(test: (line: string) => boolean, from = 0, most = MOST_AHEAD.lines): number {
    for (let ahead = from; ahead < most; ahead++) {
      const line = this.peek(ahead);
      if (line === undefined) break;
      if (test(line)) return ahead;
    }
    return -1;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #isFull(): boolean {
    let characters = 0;
    for (let at = this.#at; at < this.#ready.length; at++) characters += this.#ready[at]?.length ?? 0;
    return characters > MOST_AHEAD.characters || this.#ready.length - this.#at > MOST_AHEAD.lines;
  }

  #fill(file: number): void {
    const bytes = this.#buffer.subarray(0, readSync(file, this.#buffer));
    if (!this.#decoder) {
      this.#decoder = decoderFor(bytes);
      if (bytes.includes("\r") && !bytes.includes("\n")) this.#separator = "\r";
    }
    const lines = this.#decoder.decode(bytes, { stream: bytes.length > 0 }).split(this.#separator);
    lines[0] = this.#unfinished.length > LONGEST_LINE ? this.#unfinished : this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    if (bytes.length === 0) {
      this.close();
      if (this.#unfinished !== "") lines.push(this.#unfinished);
    }
    this.#ready = this.#ready.slice(this.#at).concat(lines.map(withoutLineEndAndBom));
    this.#at = 0;
  }
}

/** Files that were joined end to end have a BOM in the middle. One that starts a line of code is that code's. */
function withoutLineEndAndBom(line: string): string {
  let end = line.length;
  while (line.charCodeAt(end - 1) === 13) end -= 1;
  const text = end === line.length ? line : line.slice(0, end);
  return text.charCodeAt(0) === 0xfeff ? text.replace(/^\ufeff+(?=$|# aider chat|TO LLM)/, "") : text;
}
