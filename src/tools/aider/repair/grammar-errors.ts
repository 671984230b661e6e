import { LRUCache } from "lru-cache";
import { Edit, type Node, type Parser, type Point, type Tree } from "web-tree-sitter";
import { differingParts } from "../../../edit/difference.js";
import { extensionOf, languageOf } from "../../../syntax/languages.js";
import { loadGrammar } from "../../../syntax/parser.js";

export const KEPT_TREES = 8;

/** The reader finds no definitions in these languages, but their grammars can still find errors. */
const FURTHER_GRAMMARS = new Map([
  ["rb", "ruby"],
  ["php", "php"],
  ["cs", "c-sharp"],
  ["sh", "bash"],
  ["bash", "bash"],
  ["css", "css"],
]);

const trees = new LRUCache<string, { text: string; tree: Tree }>({
  max: KEPT_TREES,
  dispose: ({ tree }) => tree.delete(),
});

/** The syntax errors in a file before and after a change; `undefined` where there is no grammar for it. */
export async function grammarErrors(
  path: string,
  before: string,
  after: string,
): Promise<{ before: number; after: number } | undefined> {
  const parser = await parserFor(path);
  if (!parser) return undefined;
  const old = treeOf(parser, path, before);
  // Given the old tree and where the text differs, the parser reads only that part again.
  const edited = old.copy();
  const [removed, added, start] = differingParts(before, after);
  edited.edit(
    new Edit({
      startIndex: start,
      oldEndIndex: start + removed.length,
      newEndIndex: start + added.length,
      startPosition: pointAt(before, start),
      oldEndPosition: pointAt(before, start + removed.length),
      newEndPosition: pointAt(after, start + added.length),
    }),
  );
  const fresh = parse(parser, after, edited);
  const errors = { before: errorsUnder(old.rootNode), after: errorsUnder(fresh.rootNode) };
  edited.delete();
  fresh.delete();
  return errors;
}

/** Keeps the file's tree, which makes a later `grammarErrors` on it quick. */
export async function parseAhead(path: string, text: string): Promise<void> {
  const parser = await parserFor(path);
  if (parser) treeOf(parser, path, text);
}

async function parserFor(path: string): Promise<Parser | undefined> {
  const grammar = languageOf(path) ?? FURTHER_GRAMMARS.get(extensionOf(path));
  return grammar ? loadGrammar(grammar) : undefined;
}

function treeOf(parser: Parser, path: string, text: string): Tree {
  const kept = trees.get(path);
  if (kept?.text === text) return kept.tree;
  const tree = parse(parser, text);
  trees.set(path, { text, tree });
  return tree;
}

function parse(parser: Parser, text: string, old?: Tree): Tree {
  const tree = parser.parse(text, old);
  if (!tree) throw new Error("The parser gave no syntax tree.");
  return tree;
}

function pointAt(text: string, index: number): Point {
  const lines = text.slice(0, index).split("\n");
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}

function errorsUnder(node: Node): number {
  if (!node.hasError) return 0;
  const inside = node.children.reduce((sum, child) => sum + errorsUnder(child), 0);
  return Math.max(1, inside + Number(node.isError));
}
