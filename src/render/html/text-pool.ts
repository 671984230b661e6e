import { shorten } from "../../base/plain-text.js";

const MOST_CHARACTERS = 200_000;

/** Holds each paragraph once. Requests repeat the same instructions and nearly the same files, trial after trial. */
export class TextPool {
  readonly #places = new Map<string, number>();
  /** The characters held, and those of all the JSON handed out. */
  size = 0;

  get texts(): string[] {
    return [...this.#places.keys()];
  }

  /** JSON in which every string but a short, plain one is `@` and the places of its paragraphs, in base 36. */
  pack(value: unknown): string {
    const json = JSON.stringify(value, (_, field: unknown) => {
      if (typeof field !== "string" || /^(?!@)[ -~]{0,24}$/.test(field)) return field;
      const paragraphs = shorten(field, MOST_CHARACTERS).split(/(?<=\n\r?\n)/);
      return `@${paragraphs.map((text) => this.#place(text).toString(36)).join(" ")}`;
    });
    this.size += json.length;
    return json;
  }

  #place(text: string): number {
    const known = this.#places.get(text);
    if (known !== undefined) return known;
    this.#places.set(text, this.#places.size);
    this.size += text.length;
    return this.#places.size - 1;
  }
}
