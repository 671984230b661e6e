import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";
import type { Node, Parser } from "web-tree-sitter";
import { type Language, languageOf } from "./languages.js";
import { type Definition, definitionsIn, type Outline, outlineOf } from "./outline.js";

export type { Definition, Item, Outline } from "./outline.js";

/** Each method gives `null` when the file's language is unknown, or its grammar was not loaded. */
export interface Syntax {
  /** Functions, classes, methods, types and top-level variables, in the order of the text. */
  definitions(path: string, text: string): Definition[] | null;
  /** All that stands at the top level of the text, with the members of its classes. */
  outline(path: string, text: string): Outline | null;
  /** The nodes are freed when `read` returns. Their offsets count UTF-16 units. */
  withTree<Result>(path: string, text: string, read: (root: Node) => Result): Result | null;
}

/** One trial asks for the outline of the same text many times. Callers must not change what they get. */
const recentOutlines = new LRUCache<string, Outline>({ maxSize: 4_000_000, sizeCalculation: (_, key) => key.length });
const loading = new Map<string, Promise<Parser>>();
let runtime: Promise<typeof import("web-tree-sitter")> | undefined;

/** Loads the grammars for these files, each once in a process. */
export async function loadSyntax(paths: Iterable<string>): Promise<Syntax> {
  const parsers = new Map<Language | undefined, Parser>();
  for (const language of new Set([...paths].map(languageOf))) {
    if (language) parsers.set(language, await loadGrammar(language));
  }
  const withTree: Syntax["withTree"] = (path, text, read) => {
    const tree = parsers.get(languageOf(path))?.parse(text);
    if (!tree) return null;
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
  const outline: Syntax["outline"] = (path, text) => {
    if (!parsers.has(languageOf(path))) return null;
    const key = `${languageOf(path)} ${text}`;
    const found = recentOutlines.get(key) ?? withTree(path, text, outlineOf);
    if (found) recentOutlines.set(key, found);
    return found;
  };
  const definitions: Syntax["definitions"] = (path, text) => {
    const found = outline(path, text);
    return found && definitionsIn(found.items);
  };
  return { withTree, outline, definitions };
}

/** The parser for one of the grammars that `@vscode/tree-sitter-wasm` ships, such as "ruby". */
export function loadGrammar(name: string): Promise<Parser> {
  const parser = loading.get(name) ?? loadParser(name);
  loading.set(name, parser);
  return parser;
}

async function loadParser(language: string): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const { Language, Parser } = await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`);
  return new Parser().setLanguage(await Language.load(file));
}
