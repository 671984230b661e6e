import { type Lines, sameLines } from "../lines.js";
import { type Edit, type FileName, type Parsed, plainEdit, type Rewrite, type Scan } from "./edit.js";

const HUNK_HEADER = /^@@(?:\s|@|\.|$)/;
const PATCH_ACTION = /^\*\*\* (Update File|Add File|Delete File|Move to): (.+)$/;
const FRAME = /^(?:diff --git |index [0-9a-f]+\.\.|(?:new|deleted) file mode |\\ No newline|\*\*\* (?:Begin|End) )/;

/** A unified diff or an `apply_patch` envelope, with no fence around it. */
export function parseDiff(scan: Scan, at: number): Parsed | undefined {
  const { lines } = scan;
  if (!startsDiff(lines, at)) return strayAdditions(lines, at);
  const belongs = (line = ""): boolean => /^[-+ @\\]/.test(line) || FRAME.test(line) || PATCH_ACTION.test(line);
  // After a blank line, "- Text" is more likely an item of a list than a removed line.
  const goesOn = (index: number): boolean =>
    belongs(lines[index]) ||
    (lines[index] === "" && belongs(lines[index + 1]) && !/^- [A-Z*`]/.test(lines[index + 1] ?? ""));
  let next = lines[at]?.startsWith("***") ? lines.indexOf("*** End Patch", at) + 1 : 0;
  // An envelope may hold edits in other formats too, and then the diff ends with its last marked line.
  const holdsOtherEdits = lines.slice(at, next).some((line) => /^(?:```|<{5})/.test(line));
  if (next === 0 || holdsOtherEdits) for (next = at + 1; goesOn(next); ) next++;
  const edits = readHunks(lines.slice(at, next), scan.label());
  for (const { syntax, faults } of edits) {
    if (syntax === "udiff") faults.push({ cause: "markers", note: "The diff has no fence." });
  }
  return edits.length > 0 ? { edits, next } : undefined;
}

/** Added lines outside any diff are the rest of one that a fence in its context has cut short. A list has a space after each `+`. */
function strayAdditions(lines: Lines, at: number): Parsed | undefined {
  if (!/^\+(?:[\w\t]| {2})/.test(lines[at] ?? "") || !lines[at + 1]?.startsWith("+")) return undefined;
  let next = at;
  while (lines[next]?.startsWith("+")) next++;
  return { edits: [plainEdit("unread", "udiff", lines.slice(at, next))], next };
}

/** Whether a fence holds a diff. One with no headers is known by its marks, as no program starts its lines so. */
export function isDiff(lines: Lines, language: string, path: string, isProgram: boolean): boolean {
  const marked = lines.filter((line) => /^[-+](?![-+=])/.test(line));
  if (/\.(?:diff|patch)$/.test(path)) return false;
  if (startsDiff(lines, 0) || (marked.length > 0 && /^u?diff$|^patch$/.test(language))) return true;
  if (marked.length === 0 || !isProgram || /^(?:ya?ml|markdown|md)$/.test(language)) return false;
  const isEven = lines.every((line) => /^(?:[-+ ]|$)/.test(line)) || marked.some((line) => /^-\s\s/.test(line));
  return (isEven && marked.some((line) => line.startsWith("+"))) || lines.some((_, at) => startsDiff(lines, at));
}

/** The hunks that change something. Their headers' counts are ignored: models get them wrong. */
export function readHunks(lines: Lines, label: FileName | undefined): Edit[] {
  const syntax = lines.some((line) => PATCH_ACTION.test(line)) ? "patch" : "udiff";
  const edits: Edit[] = [];
  let name = label;
  let faults: Edit["faults"] = [];
  let header = "";
  let body: string[] = [];
  const finish = (): void => {
    while (body.at(-1) === "") body.pop();
    if (body.some((line) => /^[-+]/.test(line))) {
      edits.push({ kind: "hunk", syntax, name, versions: versionsOf(body), faults: [...faults], hint: hintIn(header) });
    } else if (HUNK_HEADER.test(header) && body.length > 0) {
      // A hunk with no marks is a quotation, or new code under a diff's header.
      edits.push(plainEdit("listing", "fence", body, name));
    }
    header = "";
    body = [];
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const [, action, path = ""] = PATCH_ACTION.exec(line) ?? [];
    const isLoneHeader =
      /^(?:\+\+\+|---) \S+$/.test(line) &&
      ((body.length === 0 && header === "") || (/\.\w+$/.test(line) && HUNK_HEADER.test(lines[at + 1] ?? "")));
    if (action) {
      finish();
      if (action === "Move to") edits.push(plainEdit("unread", syntax, [line], name));
      else name = { text: path.trim(), source: "line" };
      if (action === "Delete File") edits.push(plainEdit("listing", syntax, [], name));
    } else if (isFileHeader(lines, at) || isLoneHeader) {
      finish();
      name = nameInHeader(line, isFileHeader(lines, at) ? (lines[++at] ?? "") : line);
      faults = edits.length > 0 && line.startsWith("--- a/") ? [SECOND_GIT_HEADER] : [];
    } else if (HUNK_HEADER.test(line) || line === "*** End Patch") {
      finish();
      header = line;
    } else if (!FRAME.test(line)) body.push(line);
  }
  finish();
  return edits;
}

const SECOND_GIT_HEADER = {
  cause: "filename",
  note: "Aider takes git's a/ and b/ for folders, except in the first header of a fence.",
  blame: "aider",
} as const;

function startsDiff(lines: Lines, at: number): boolean {
  const line = lines[at] ?? "";
  const opensPatch = PATCH_ACTION.test(line) || line === "*** Begin Patch";
  return opensPatch || isFileHeader(lines, at) || HUNK_HEADER.test(line) || line.startsWith("diff --git ");
}

function isFileHeader(lines: Lines, at: number): boolean {
  return /^--- \S/.test(lines[at] ?? "") && /^\+\+\+ \S/.test(lines[at + 1] ?? "");
}

function nameInHeader(minus: string, plus: string): FileName {
  const pathOn = (line: string): string => (line.slice(4).split("\t")[0] ?? "").trim().replaceAll('"', "");
  const old = pathOn(minus);
  const fresh = pathOn(plus);
  const fromGit = /^(?:a\/|\/dev\/null)/.test(old) && /^(?:b\/|\/dev\/null)/.test(fresh);
  return { text: (fresh === "/dev/null" ? old : fresh).slice(fromGit ? 2 : 0), source: "line" };
}

/** `@@ -12,3 +12,4 @@` gives a line, and `@@ def total(items):` the definition that the hunk is in. */
function hintIn(header: string): Edit["hint"] {
  const [, start, count] = /^@@ -(\d+)(?:,(\d+))?/.exec(header) ?? [];
  if (start !== undefined) return { line: Number(start) - (count === "0" ? 0 : 1) };
  const below = header.replace(/^@@|@@$/g, "").trim();
  return /\w/.test(below) && HUNK_HEADER.test(header) ? { below } : undefined;
}

/** The hunk as written; then as if its context lacked the leading space; then as if a space followed each mark. */
function versionsOf(body: Lines): Edit["versions"] {
  const read = (context: RegExp, mark: RegExp): Rewrite => {
    const without = (other: string): Lines =>
      body.filter((line) => line[0] !== other).map((line) => line.replace(/^[-+]/.test(line) ? mark : context, ""));
    return { search: without("+"), replace: without("-") };
  };
  const plain = read(/^ /, /^./);
  const others = [read(/^/, /^./), read(/^ {1,2}/, /^. ?/), read(/^/, /^. ?/)];
  return [plain, ...others.filter(({ search }) => !sameLines(search, plain.search))];
}
