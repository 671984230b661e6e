import { languageOf } from "../../syntax/languages.js";
import type { Item, Syntax } from "../../syntax/parser.js";
import { indentOf, isBlank, keyOf } from "../document.js";
import { lineAt, streamOf } from "../match/reflowed.js";
import { isPlaceholder } from "../placeholder.js";
import type { Span } from "../types.js";

/** An item of an outline, in whole lines. */
export interface Piece extends Span {
  kind: Item["kind"] | "placeholder";
  /** Without its class. */
  name: string;
  /** Within one class or file, equal for two versions of a definition, and for overloads. */
  id: string;
  signature: string;
  /** Where the comments just above it start. */
  lead: number;
  texts: string[];
  members: Piece[];
  hasError: boolean;
}

export interface Source {
  texts: readonly string[];
  pieces: Piece[];
  hasError: boolean;
  /** The pieces are members of a class that the text does not show. */
  bareMembers: boolean;
}

const INLINE_PLACEHOLDER = /(?:\{(.*)\}[;,]?|\)(?:\s*->[^:]+)?:(?:\s*(?:pass|\.\.\.)(?=\s+#))?(.+))$/;

export function sourceOf(path: string, texts: readonly string[], syntax: Syntax): Source | undefined {
  const outline = syntax.outline(path, `${texts.join("\n")}\n`);
  if (!outline) return undefined;
  const pieces = piecesOf(outline.items, texts, streamOf(texts.map((text) => `${text}\n`)).starts, 0, false);
  return { texts, pieces, hasError: outline.hasError, bareMembers: false };
}

/** The same for a reply's code, which may be indented, hold placeholders, or be methods without their class. */
export function listedSource(path: string, lines: readonly string[], syntax: Syntax): Source | undefined {
  const texts = dedent(lines);
  const language = languageOf(path);
  const parsable = texts.map((text) => {
    if (isPlaceholder(text)) return indentOf(text) + (language === "python" ? "..." : "//");
    return language === "python" ? text : text.replace(/\{\s*(?:\.\.\.|…)\s*\}(?=[;,]?\s*$)/, "{}");
  });
  const parse = (before: string[], after: string[]) => {
    const all = [...before, ...parsable, ...after].map((text) => `${text}\n`);
    const outline = syntax.outline(path, all.join(""));
    if (!outline) return undefined;
    const items = before.length > 0 ? (outline.items[0]?.members ?? []) : outline.items;
    const pieces = piecesOf(
      items,
      texts,
      streamOf(all).starts,
      before.length,
      true,
      before.length > 0 ? "Wrapper." : "",
    );
    return { texts, pieces, hasError: outline.hasError, bareMembers: before.length > 0 };
  };
  const plain = parse([], []);
  if (!plain || language === "python" || language === "go" || language === "rust") return plain;
  if (!plain.hasError && plain.pieces.some(isCallable)) return plain;
  const wrapped = parse(["class Wrapper {"], [language === "cpp" ? "};" : "}"]);
  const isMethod = (piece: Piece) => piece.kind === "function" && !/^(?:if|for|while|switch|catch)$/.test(piece.name);
  const fits =
    wrapped?.pieces.some(isMethod) && wrapped.pieces.every((piece) => piece.kind !== "function" || isMethod(piece));
  return fits && (!wrapped?.hasError || !plain.pieces.some(isCallable)) ? wrapped : plain;
}

export function isDefinition({ kind }: Piece): boolean {
  return kind === "function" || kind === "class" || kind === "type" || kind === "variable";
}

/** A definition that a usage example would not have. */
export function isCallable(piece: Piece): boolean {
  return isDefinition(piece) && piece.kind !== "variable";
}

export function keyOfPiece(piece: Piece): string {
  return keyOf(piece.texts.join(""));
}

/** A definition on one line, whose body is a placeholder. */
export function isStub({ kind, texts }: Piece): boolean {
  const [line = ""] = texts;
  if (texts.length !== 1 || line.length > 300 || (kind !== "function" && kind !== "class")) return false;
  const [, braces, colon] = INLINE_PLACEHOLDER.exec(line.trimEnd()) ?? [];
  return isPlaceholder(braces ?? colon ?? "");
}

export function dedent(lines: readonly string[]): string[] {
  const code = lines.filter((line) => !isBlank(line) && !isPlaceholder(line));
  const margin = indentOf(code[0] ?? "");
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
}

function piecesOf(
  items: readonly Item[],
  texts: readonly string[],
  starts: number[],
  shift: number,
  listed: boolean,
  owner = "",
): Piece[] {
  const pieces: Piece[] = [];
  for (const item of items) {
    const start = lineAt({ starts }, item.start) - shift;
    const end = Math.min(texts.length, lineAt({ starts }, Math.max(item.start, item.end - 1)) + 1 - shift);
    const last = pieces.at(-1);
    if (last && start < last.end && last.kind !== "comment") {
      if (end > last.end) Object.assign(last, { end, texts: texts.slice(last.start, end) });
      continue;
    }
    const own = texts.slice(start, end);
    const kind = listed && own.length === 1 && isPlaceholder(own[0] ?? "") ? "placeholder" : kindOf(item, own);
    const above =
      last?.kind === "comment" && last.end >= start && !(last.lead === 0 && isPreamble(last, kind))
        ? pieces.pop()
        : undefined;
    const members = piecesOf(item.members, texts, starts, shift, listed, `${item.name}.`).filter(
      (member) => member.start > start,
    );
    const name = item.name.split(".").at(-1) ?? "";
    const { signature, hasError } = item;
    pieces.push({
      kind,
      name,
      id: idOf({ ...item, name: item.name.slice(owner.length) }, own),
      signature,
      lead: above?.lead ?? start,
      start,
      end,
      texts: own,
      members,
      hasError,
    });
  }
  return pieces;
}

function kindOf({ kind }: Item, [first = ""]: readonly string[]): Piece["kind"] {
  return kind === "variable" && /= require\(["'][^)]*\);?\s*$/.test(first) ? "import" : kind;
}

/** A comment at the very top is the file's, unless it documents a definition. */
function isPreamble(comment: Piece, next: Piece["kind"]): boolean {
  return next === "import" || comment.texts.some((text) => /^#!|copyright|licen[cs]e/i.test(text));
}

function idOf({ kind, name, signature }: Item, texts: readonly string[]): string {
  const head = texts.slice(0, 3).join("\n").slice(0, 300);
  if (kind === "statement") return /^\s*r?"""/.test(head) ? "(docstring)" : /^if __name__/.test(head) ? "(main)" : "";
  if (signature.startsWith("impl_item")) return `${name} (${signature})`;
  const role = /^\s*(?:(?:static|public|private|protected) )*([gs]et) [\w#]+\(|^\s*@\w+\.(setter|deleter)/.exec(head);
  return role ? `${name} (${role[1] ?? role[2]})` : signature.endsWith(";") ? `${name} (declared)` : name;
}
