import { type DefinitionKind, declarationOf } from "./declaration.js";
import { childrenOf, type SyntaxNode } from "./node.js";

/** Something at the top level of a file or of a class. Offsets count UTF-16 units; `end` is excluded. */
export interface Item {
  kind: DefinitionKind | "import" | "comment" | "statement";
  /** Qualified, as in `Cart.total`; "" for what defines nothing. */
  name: string;
  signature: string;
  /** Decorators, attributes and `export` are included. */
  start: number;
  end: number;
  members: Item[];
  hasError: boolean;
}

export interface Definition {
  kind: DefinitionKind;
  name: string;
  start: number;
  end: number;
}

export interface Outline {
  items: Item[];
  /** The grammar had to skip or invent text. Some valid code does that, and some invalid code does not. */
  hasError: boolean;
}

const IMPORT = /^(import_|future_import_|use_declaration|extern_crate_|preproc_include|package_|using_declaration)/;
const ANNOTATION = /^(decorator|attribute_item)$/;
/** An include guard holds a whole header. */
const TRANSPARENT = /^(preproc_ifdef|linkage_specification|declaration_list)$/;
const MAX_DEPTH = 32;

export function outlineOf(root: SyntaxNode): Outline {
  return { items: itemsOf(root, "", 0), hasError: root.hasError };
}

export function definitionsIn(items: readonly Item[]): Definition[] {
  return items.flatMap(({ kind, name, start, end, members }) =>
    kind === "import" || kind === "comment" || kind === "statement"
      ? []
      : [{ kind, name, start, end }, ...definitionsIn(members)],
  );
}

function itemsOf(parent: SyntaxNode, prefix: string, depth: number): Item[] {
  const items: Item[] = [];
  if (depth > MAX_DEPTH) return items;
  let annotated: number | undefined;
  for (const node of childrenOf(parent)) {
    if (ANNOTATION.test(node.type)) {
      annotated ??= node.startIndex;
      continue;
    }
    if (TRANSPARENT.test(node.type)) {
      for (const item of itemsOf(node, prefix, depth + 1)) items.push(item);
      continue;
    }
    const isComment = node.type.endsWith("comment");
    if (isComment && annotated !== undefined) continue;
    const place = { start: annotated ?? node.startIndex, end: node.endIndex, hasError: node.hasError };
    annotated = undefined;
    const declared = declarationOf(node);
    if (declared) {
      const name = prefix + declared.name;
      const members = declared.body ? itemsOf(declared.body, `${name}.`, depth + 1) : [];
      items.push({ kind: declared.kind, name, signature: declared.signature, ...place, members });
    } else {
      const kind = isComment ? "comment" : IMPORT.test(node.type) ? "import" : "statement";
      items.push({ kind, name: "", signature: "", ...place, members: [] });
    }
  }
  return items;
}
