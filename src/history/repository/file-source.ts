import { isUtf8 } from "node:buffer";
import { UserError } from "../../base/errors.js";
import { LIMITS } from "../../edit/limits.js";
import type { TextFiles } from "../../edit/types.js";

/** A repository's files at one moment. Nothing is read until it is asked for. */
export interface FileSource {
  list(): string[];
  /** A link counts, so that its name is not taken for a misspelling of another file's. */
  has(path: string): boolean;
  read(path: string): string | Obstacle | undefined;
  /** Where a path leads through links that stay in the repository. */
  resolve?(path: string): string;
}

/** Something is at the path, or in its way, that cannot be edited as text. */
export interface Obstacle {
  /** Completes a sentence that starts with the path. */
  reason: string;
  outside?: boolean;
}

export const TOO_LARGE: Obstacle = {
  // Not before it is needed: loading the locale would take a sixth of `explain`'s time.
  get reason() {
    return `is larger than ${LIMITS.fileCharacters.toLocaleString("en-US")} bytes, the limit`;
  },
};

/** Only a block that names no file makes every file worth reading. */
const MOST_CHARACTERS = 200_000_000;

/** A source as the plain record that the reader of edits takes. A file is read only when its text is asked for. */
export function textFiles(source: FileSource): TextFiles {
  const texts = new Map<string, string | undefined>();
  let listed: Set<string> | undefined;
  let characters = 0;
  const textOf = (path: string): string | undefined => {
    if (texts.has(path)) return texts.get(path);
    const text = textAt(source, path);
    characters += text?.length ?? 0;
    if (characters > MOST_CHARACTERS) {
      throw new UserError("A block names no file, and the repository is too large to search. Name it with --edit.");
    }
    texts.set(path, text);
    return text;
  };
  const has = (path: string | symbol): path is string =>
    typeof path === "string" && (listed?.has(path) || source.has(path));
  return new Proxy<TextFiles>(
    {},
    {
      ownKeys() {
        listed ??= new Set(source.list());
        return [...listed];
      },
      has: (_, path) => has(path),
      get: (_, path) => (typeof path === "string" ? textOf(path) : undefined),
      getOwnPropertyDescriptor: (_, path) =>
        has(path) ? { enumerable: true, configurable: true, get: () => textOf(path) } : undefined,
    },
  );
}

/** These files, in front of those of another source. */
export function overlay(files: TextFiles, below?: FileSource): FileSource {
  return {
    list: () => [...new Set([...Object.keys(files), ...(below?.list() ?? [])])],
    has: (path) => Object.hasOwn(files, path) || (below?.has(path) ?? false),
    read: (path) => (Object.hasOwn(files, path) ? files[path] : below?.read(path)),
    resolve: (path) => below?.resolve?.(path) ?? path,
  };
}

/** The text at a path, if that is what is there. */
export function textAt(source: FileSource, path: string): string | undefined {
  const found = source.read(path);
  return typeof found === "string" ? found : undefined;
}

export const NO_FILES: FileSource = { list: () => [], has: () => false, read: () => undefined };

export function asText(bytes: Buffer): string | Obstacle {
  return isUtf8(bytes) ? bytes.toString() : { reason: "is not UTF-8 text" };
}
