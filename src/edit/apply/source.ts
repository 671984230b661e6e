import { languageOf } from "../../syntax/languages.js";
import type { Item, Syntax } from "../../syntax/parser.js";
import { indentOf, isBlank, joinLines, keyOf, type Lines, lineAt, openBrackets, startsOf } from "../lines.js";
import { hasPlaceholderBody, isPlaceholder } from "../placeholder.js";
import type { Span } from "../types.js";

/** An item of a file's outline, in whole lines. */
export interface Piece extends Span {
  kind: Item["kind"] | "placeholder";
  /** Without its class. */
  name: string;
  /** Within one class or file, equal for two versions of a definition, and for overloads. */
  id: string;
  signature: string;
  /** Where the comments just above it start. */
  lead: number;
  lines: Lines;
  members: Piece[];
  hasError: boolean;
}

/** Code, cut into its pieces. */
export interface Source {
  lines: Lines;
  pieces: Piece[];
  hasError: boolean;
  /** The pieces are members of a class that the text does not show. */
  bareMembers: boolean;
}

/** `undefined` for a file with no grammar. */
export function sourceOf(path: string, lines: Lines, syntax: Syntax): Source | undefined {
  const outline = syntax.outline(path, joinLines(lines));
  if (!outline) return undefined;
  const pieces = piecesOf(outline.items, lines, startsOf(lines, 1), "");
  return { lines, pieces, hasError: outline.hasError, bareMembers: false };
}

/** The same for a reply's code, which may be indented, hold placeholders, or be methods without their class. */
export function listedSource(path: string, written: Lines, syntax: Syntax): Source | undefined {
  const margin = indentOf(written.find((line) => !isBlank(line) && !isPlaceholder(line)) ?? "");
  const lines = written.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
  const language = languageOf(path);
  let depth = 0;
  const parsable = lines.map((line) => {
    // In Python a placeholder may be a whole body, which a comment cannot be, or stand among entries, as dots cannot.
    if (isPlaceholder(line)) return indentOf(line) + (language !== "python" ? "//" : depth > 0 ? "#" : "...");
    depth += openBrackets([line.replace(/"[^"]*"|'[^']*'|#.*/g, "")]);
    return language === "python" ? line : line.replace(/\{\s*(?:\.\.\.|…)\s*\}(?=[;,]?\s*$)/, "{}");
  });
  const parse = (before: string, after: string): Source | undefined => {
    const outline = syntax.outline(path, before + joinLines(parsable) + after);
    if (!outline) return undefined;
    const starts = startsOf(parsable, 1).map((start) => start + before.length);
    const items = before ? (outline.items[0]?.members ?? []) : outline.items;
    const pieces = piecesOf(items, lines, starts, before ? "Wrapper." : "");
    return { lines, pieces, hasError: outline.hasError, bareMembers: before !== "" };
  };
  const plain = parse("", "");
  // Python's indented variables are a class's fields, where they have types.
  const areFields = margin !== "" && plain?.pieces.every(({ lines }) => /^[a-z]\w*: /.test(lines[0] ?? ""));
  if (plain && language === "python" && areFields) return { ...plain, bareMembers: true };
  if (!plain || language === "python" || language === "go" || language === "rust") return plain;
  if (!plain.hasError && plain.pieces.some(isCallable)) return plain;
  const wrapped = parse("class Wrapper {\n", language === "cpp" ? "};" : "}");
  const methods = wrapped?.pieces.filter(({ kind }) => kind === "function") ?? [];
  const fits = methods.length > 0 && !methods.some(({ name }) => /^(?:if|for|while|switch|catch)$/.test(name));
  return fits && (!wrapped?.hasError || !plain.pieces.some(isCallable)) ? wrapped : plain;
}

export function isDefinition({ kind }: Piece): boolean {
  return kind === "function" || kind === "class" || kind === "type" || kind === "variable";
}

/** A definition that a usage example would not have. */
export function isCallable(piece: Piece): boolean {
  return isDefinition(piece) && piece.kind !== "variable";
}

/** The pieces with all their members. */
export function flatten(pieces: readonly Piece[]): Piece[] {
  return pieces.flatMap((piece) => [piece, ...flatten(piece.members)]);
}

export function keyOfPiece(piece: Piece): string {
  return keyOf(piece.lines.join(""));
}

/** A placeholder among definitions, or a definition on one line whose body is one. */
export function isElided({ kind, lines }: Piece): boolean {
  const [line = ""] = lines;
  if (kind === "placeholder") return true;
  return lines.length === 1 && (kind === "function" || kind === "class") && hasPlaceholderBody(line);
}

export function isSameStatement(a: Piece, b: Piece): boolean {
  if (a.kind !== b.kind || a.id !== b.id) return false;
  return (
    a.id !== "" ||
    keyOfPiece(a) === keyOfPiece(b) ||
    (a.lines.length > 1 && keyOf(a.lines[0] ?? "") === keyOf(b.lines[0] ?? ""))
  );
}

function piecesOf(items: readonly Item[], lines: Lines, starts: number[], owner: string): Piece[] {
  const pieces: Piece[] = [];
  for (const item of items) {
    const start = lineAt(starts, item.start);
    const end = Math.min(lines.length, lineAt(starts, Math.max(item.start, item.end - 1)) + 1);
    const last = pieces.at(-1);
    // Items that share a line are one piece.
    if (last && start < last.end && last.kind !== "comment") {
      if (end > last.end) Object.assign(last, { end, lines: lines.slice(last.start, end) });
      continue;
    }
    const own = lines.slice(start, end);
    const kind = kindOf(item, own);
    const isFileHeader =
      last?.lead === 0 && (kind === "import" || /^#!|copyright|licen[cs]e/im.test(last.lines.join("\n")));
    const comment = last?.kind === "comment" && last.end >= start && !isFileHeader ? pieces.pop() : undefined;
    pieces.push({
      ...item,
      kind,
      name: item.name.split(".").at(-1) ?? "",
      id: idOf(
        { ...item, name: item.name.slice(owner.length) },
        own,
        pieces.every((each) => each.kind === "comment"),
      ),
      lead: comment?.lead ?? start,
      start,
      end,
      lines: own,
      members: piecesOf(item.members, lines, starts, `${item.name}.`).filter((member) => member.start > start),
    });
  }
  return pieces;
}

function kindOf({ kind }: Item, [first = "", ...rest]: Lines): Piece["kind"] {
  if (rest.length === 0 && isPlaceholder(first)) return "placeholder";
  return kind === "variable" && /= require\(["'][^)]*\);?\s*$/.test(first) ? "import" : kind;
}

/** Only a string that `isFirst` is a docstring. */
function idOf({ kind, name, signature }: Item, lines: Lines, isFirst: boolean): string {
  const head = lines.slice(0, 3).join("\n").slice(0, 300);
  if (kind === "statement" && isFirst && /^\s*r?"""/.test(head)) return '"""';
  if (kind === "statement") return /^(if __name__)|^(export \{)[^}]*(?:\};?)?\s*$/.exec(head)?.slice(1).join("") ?? "";
  if (signature.startsWith("impl_item")) return `${name} (${signature})`;
  const role = /^\s*(?:(?:static|public|private|protected) )*([gs]et) [\w#]+\(|^\s*@\w+\.(setter|deleter)/.exec(head);
  return role ? `${name} (${role[1] ?? role[2]})` : signature.endsWith(";") ? `${name} (declared)` : name;
}
