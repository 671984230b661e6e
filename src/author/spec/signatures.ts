import type { Node } from "web-tree-sitter";
import { type Language, languageOf } from "../../syntax/languages.js";
import type { Definition, Syntax } from "../../syntax/parser.js";

export interface Signature {
  /** Qualified, as in `Cart.total`. */
  name: string;
  /** The definition up to its body or its value. */
  text: string;
  isPublic: boolean;
}

interface Header {
  name: string;
  header: string;
}

const MOST_TYPE_LINES = 30;

/** The signatures in a file that its earlier text does not have. */
export function changedSignatures(path: string, before: string, after: string, syntax: Syntax): Signature[] {
  const keyOf = ({ name, text }: Signature): string => `${name} ${text.replace(/[\s,]/g, "")}`;
  const old = new Set(signaturesIn(path, before, syntax).map(keyOf));
  return signaturesIn(path, after, syntax).filter((signature) => !old.has(keyOf(signature)));
}

function signaturesIn(path: string, text: string, syntax: Syntax): Signature[] {
  const definitions = syntax.definitions(path, text) ?? [];
  const headers = syntax.withTree(path, text, (root) => definitions.flatMap((each) => headersOf(each, root, text)));
  const isPublicName = new Map<string, boolean>();
  return (headers ?? []).map(({ name, header }) => {
    const [, owner, own = ""] = /^(?:(.*)\.)?(.*)$/s.exec(name) ?? [];
    const ownerIsPublic = owner === undefined ? undefined : isPublicName.get(owner);
    const isPublic = ownerIsPublic !== false && isExported(languageOf(path), own, header, owner !== undefined);
    isPublicName.set(name, isPublic);
    return { name, text: header, isPublic };
  });
}

function headersOf({ kind, name, start, end }: Definition, root: Node, text: string): Header[] {
  // The last character belongs to the definition itself, and not to a decorator or an attribute in front of it.
  let node = root.namedDescendantForIndex(end - 1, end) ?? root;
  while (node.parent?.parent && node.parent.startIndex >= start) node = node.parent;
  // Go defines several names in one `const (...)`, `var (...)` or `type (...)`.
  const keyword = /^(const|var|type) \(/.exec(node.text)?.[1];
  if (!keyword) return [{ name, header: headerOf(kind, node, text.slice(start, end), start) }];
  return node.descendantsOfType(`${keyword}_spec`).map((spec) => ({
    name: spec?.childForFieldName("name")?.text ?? name,
    header: `${keyword} ${spec ? headerOf(kind, spec, spec.text, spec.startIndex) : ""}`,
  }));
}

/** A type is all signature. Anything else is cut where its body or its value starts. `source` stands at `offset`. */
function headerOf(kind: Definition["kind"], node: Node, source: string, offset: number): string {
  if (kind === "type") {
    const lines = source.split(/\r?\n/).filter((line) => !/^\s*(\/\/|\/\*|\*)/.test(line));
    return lines.length > MOST_TYPE_LINES || source.includes("macro_rules!") ? String(lines[0]) : lines.join("\n");
  }
  const cut = firstField(node, kind === "variable" ? ["value", "right"] : ["body"]);
  const header = source.slice(0, cut && cut.startIndex - offset).replaceAll("\r", "");
  // Python's comments at the top of a body stand outside it in the tree.
  const lines = header.split("\n").filter((line) => !/^\s*#(\s|$)/.test(line));
  return lines
    .join("\n")
    .trimEnd()
    .replace(/ ?=>?$/, "");
}

/** The outermost child in one of these fields. */
function firstField(root: Node, fields: string[]): Node | undefined {
  const waiting = [root];
  for (const node of waiting) {
    const child = fields.map((field) => node.childForFieldName(field)).find(Boolean);
    if (child) return child;
    waiting.push(...node.namedChildren.filter((each) => each !== null));
  }
  return undefined;
}

function isExported(language: Language | undefined, name: string, header: string, isMember: boolean): boolean {
  switch (language) {
    case "python":
      return !name.startsWith("_") || name === "__init__";
    case "go":
      return /^\p{Lu}/u.test(name);
    case "rust":
      return /^\s*(pub |impl\b)/m.test(header);
    case "java":
      return /\bpublic\b/.test(header);
    case "cpp":
      return !/^static\b/.test(header);
    default:
      return isMember ? !/^(private|protected|#|_)/.test(header) : /^(export|module\.exports)/m.test(header);
  }
}
