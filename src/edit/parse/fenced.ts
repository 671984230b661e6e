import { languageOf } from "../../syntax/languages.js";
import { isBlank, type Lines, trimBlank } from "../lines.js";
import { isComment } from "../placeholder.js";
import { endOfCode } from "./bare-code.js";
import { type Edit, type FileName, type Parsed, plainEdit, type Scan } from "./edit.js";
import { endOfFence, type Fence, fenceOn } from "./fences.js";
import { isDiff, readHunks } from "./hunks.js";
import { nameInInfo, nameOnLine, pathsIn } from "./names.js";
import { readBlock, startsBlock } from "./search-replace.js";

const DOCUMENT = /^(?:.*\.)?(?:md|markdown|mdx|rst|txt)$/i;
const WRAPPING_LANGUAGE = /^(?:|json|xml|text|plaintext|markdown|md|tool\w*|(?:ba|z)?sh|(?:power)?shell|console)$/;

/** A fence, and whatever it holds: blocks, a diff, a tool call, a file's name, or plain code. */
export function parseFenced(scan: Scan, at: number): Parsed | undefined {
  const { lines, markers, isKnown } = scan;
  const opening = fenceOn(lines[at] ?? "", true);
  if (!opening) return undefined;
  const fence: Fence = { ...opening, above: lines[at - 1] ?? "", name: nameInInfo(opening.info, isKnown) };
  const prose = isBlank(fence.before) ? undefined : fence.before;
  const name = fence.name ?? (prose ? nameOnLine(prose, isKnown) : scan.label());
  const wrapsBlocks = { edits: [], next: at + 1, wraps: fence, prose };
  const first = [1, 2, 3].find(
    (offset) => !isBlank(lines[at + offset] ?? "") && !nameOnLine(lines[at + offset] ?? "", isKnown),
  );
  if (first !== undefined && startsBlock(scan, at + first)) return wrapsBlocks;

  const document = DOCUMENT.test(name?.text ?? fence.language);
  const isName = (line: string): boolean => {
    const found = nameOnLine(line, isKnown);
    return found !== undefined && (document ? isKnown(found.text) && !line.startsWith("#") : !/^\s/.test(line));
  };
  const { content, closed, next } = endOfFence(lines, at, fence, document, isName);
  const inner = document && name ? [] : markers.slice(at + 1, next);
  const roles = new Set(inner.map((marker) => (marker?.weak ? undefined : marker?.role)));
  const followsDocumentName =
    document && pathsIn(lines.slice(Math.max(0, at - 2), at).join("\n")).some((path) => DOCUMENT.test(path));
  const wrapped = followsDocumentName ? [] : wrappedEdits(scan, content, fence, name);
  if (wrapped.length > 0) return { edits: wrapped, next, prose };
  if (roles.has("open")) return wrapsBlocks;
  if (roles.has("close") && roles.has("divider")) {
    const inside = isKnown(lines[at + 1]?.trim() ?? "") ? nameOnLine(lines[at + 1] ?? "", isKnown) : undefined;
    return { ...readBlock(scan, inside ? at + 1 : at, inside ?? name), wraps: fence, prose };
  }
  const [only = "", ...more] = trimBlank(content);
  if (more.length === 0 && !name && nameOnLine(only, isKnown)) return { edits: [], next, prose: only };

  const code = closed || document ? content : content.slice(0, endOfCode(content, 0));
  const edits = filesIn(code, name, scan).flatMap((file): Edit[] => {
    const isProgram = languageOf(file.name?.text ?? "") !== undefined || !WRAPPING_LANGUAGE.test(fence.language);
    if (isDiff(file.lines, fence.language, file.name?.text ?? "", isProgram && !document)) {
      return readHunks(file.name?.source === "comment" ? file.lines.slice(1) : file.lines, file.name);
    }
    const isEmpty = file.lines.every(isBlank) && !(file.name && closed);
    return isEmpty ? [] : [plainEdit("listing", "fence", file.lines, file.name)];
  });
  for (const edit of edits) {
    edit.fence = fence;
    if (!closed) edit.faults.push({ cause: "markers", note: "The fence is not closed." });
  }
  return { edits, next, prose };
}

/** The edits in a fence that is no file's text: tool calls, commands that write files, or a whole reply. */
function wrappedEdits(scan: Scan, content: Lines, { language }: Fence, name: FileName | undefined): Edit[] {
  const text = content.join("\n");
  const isCall = /^\s*(?:print\()?[\w.]+\(\s*\w+\s*=/.test(text);
  const isTheFile = name !== undefined && (language === "" || name.text.endsWith(language) || DOCUMENT.test(name.text));
  if (isTheFile || (!isCall && !WRAPPING_LANGUAGE.test(language))) return [];
  const edits = scan.parse(text);
  // A document may give its examples titles, which name no file of the repository.
  const isWrapped = ({ syntax, name, fence }: Edit): boolean =>
    syntax === "other" || (syntax === "fence" && name !== undefined && (!fence?.name || scan.isKnown(name.text)));
  const opensAsCode = edits[0]?.syntax === "bare";
  return edits.some(isWrapped) && !opensAsCode ? edits : [];
}

/** A fence may start with its file's name, bare or in a comment, and may go on with further files named the same way. */
function filesIn(content: Lines, label: FileName | undefined, { isKnown }: Scan): { name?: FileName; lines: Lines }[] {
  const nameOn = (line: string): FileName | undefined => {
    const name = /^\s|^[-+]{3} /.test(line) ? undefined : nameOnLine(line, isKnown);
    if (!name || (!isKnown(name.text) && !languageOf(name.text) && !name.text.includes("/"))) return undefined;
    if (isComment(line)) return { text: name.text, source: "comment" };
    return isKnown(name.text) || !name.decorated ? name : undefined;
  };
  const top = content.findIndex((line) => !isBlank(line));
  const first = nameOn(content[top] ?? "");
  if (label)
    return [
      { name: label, lines: first?.source === "line" && first.text === label.text ? content.slice(top + 1) : content },
    ];
  if (!first) return [{ lines: content }];
  // In a document, a further name belongs to one of its examples.
  const mayGoOn = !DOCUMENT.test(first.text);
  const starts = content.flatMap((line, at) => {
    const name = at === top || (mayGoOn && isBlank(content[at - 1] ?? "")) ? nameOn(line) : undefined;
    return name?.source === first.source ? { at, name } : [];
  });
  return starts.map(({ at, name }, index) => {
    const end = starts[index + 1]?.at;
    const lines = content.slice(name.source === "comment" ? at : at + 1, end);
    return { name, lines: end === undefined ? lines : trimBlank(lines) };
  });
}
