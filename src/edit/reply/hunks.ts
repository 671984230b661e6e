import { languageOf } from "../../syntax/languages.js";
import { isBlank, sameTexts } from "../document.js";
import type { Edit, FileName, Reading } from "./edit.js";

export type Hunk = Pick<Edit, "name" | "readings" | "faults" | "line">;

const HEADER = /^@@(?:\s|@|\.|$)/;
const PATCH_FILE = /^\*\*\* (?:Update|Add) File: (.+)$/;
const PREAMBLE = /^(?:diff --git |index [0-9a-f]+\.\.|(?:new|deleted) file mode |\\ No newline|\*\*\* (?:Begin|End) )/;

/** Whether a unified diff starts on this line. */
export function startsDiff(lines: readonly string[], at: number): boolean {
  const line = lines[at] ?? "";
  return isFileHeader(lines, at) || HEADER.test(line) || PATCH_FILE.test(line) || line.startsWith("diff --git ");
}

/** Whether code has the marks of a diff, though nothing says that it is one. No program starts its lines so. */
export function isMarkedCode(lines: readonly string[], path: string, language: string): boolean {
  const isProgram = languageOf(path) ?? /^(?:js|ts|py|go|rust|java|javascript|typescript|python|cpp)$/.test(language);
  const marked = lines.filter((line) => /^[-+](?![-+=])/.test(line));
  const isEven = lines.every((line) => /^(?:[-+ ]|$)/.test(line)) || marked.some((line) => /^-\s\s/.test(line));
  return Boolean(isProgram) && isEven && marked.some((line) => line.startsWith("+"));
}

/** The first line after a diff that has no fence around it. */
export function endOfDiff(lines: readonly string[], at: number): number {
  const belongs = (line = "") => /^[-+ @\\]/.test(line) || PREAMBLE.test(line) || PATCH_FILE.test(line);
  let end = at + 1;
  // After a blank line, "- text" is more likely an item of a list than a removed line.
  while (
    belongs(lines[end]) ||
    (lines[end] === "" && belongs(lines[end + 1]) && !/^- [A-Z*`]/.test(lines[end + 1] ?? ""))
  )
    end++;
  return end;
}

/** The hunks that change something. Their headers' counts are ignored: models get them wrong. */
export function readHunks(lines: readonly string[], given: FileName | undefined): Hunk[] {
  const hunks: Hunk[] = [];
  let name = given;
  let header = "";
  let body: string[] = [];
  const finish = () => {
    while (body.at(-1) === "") body.pop();
    if (body.some((line) => /^[-+]/.test(line))) hunks.push({ name, ...hunkOf(header, body) });
    [header, body] = ["", []];
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const patched = PATCH_FILE.exec(line)?.[1];
    if (isFileHeader(lines, at)) {
      finish();
      name = nameInHeader(line, lines[++at] ?? "");
    } else if (patched || (/^(?:\+\+\+|---) \S+$/.test(line) && body.length === 0 && header === "")) {
      finish();
      name = patched ? { text: patched.trim(), source: "line" } : nameInHeader(line, line);
    } else if (HEADER.test(line)) {
      finish();
      header = line;
    } else if (!PREAMBLE.test(line)) body.push(line);
  }
  finish();
  return hunks;
}

function isFileHeader(lines: readonly string[], at: number): boolean {
  return /^--- \S/.test(lines[at] ?? "") && /^\+\+\+ \S/.test(lines[at + 1] ?? "");
}

function nameInHeader(minus: string, plus: string): FileName {
  const [old = "", fresh = ""] = [minus, plus].map((line) =>
    (line.slice(4).split("\t")[0] ?? "").trim().replaceAll('"', ""),
  );
  const fromGit = /^(?:a\/|\/dev\/null)/.test(old) && /^(?:b\/|\/dev\/null)/.test(fresh);
  return { text: (fresh === "/dev/null" ? old : fresh).slice(fromGit ? 2 : 0), source: "line" };
}

function hunkOf(header: string, body: readonly string[]): Omit<Hunk, "name"> {
  const read = (context: (line: string) => string, changed: (line: string) => string): Reading => {
    const side = (other: string) =>
      body.filter((line) => line[0] !== other).map((line) => (/^[-+]/.test(line) ? changed(line) : context(line)));
    return { search: side("+"), replace: side("-") };
  };
  const plain = read(
    (line) => line.replace(/^ /, ""),
    (line) => line.slice(1),
  );
  const readings: Edit["readings"] = [plain];
  // Context may lack its leading space, and a space may follow each mark.
  const variants = [
    read(
      (line) => line,
      (line) => line.slice(1),
    ),
    read(
      (line) => line.replace(/^ {1,2}/, ""),
      (line) => line.replace(/^. ?/, ""),
    ),
    read(
      (line) => line,
      (line) => line.replace(/^. ?/, ""),
    ),
    read(
      (line) => line,
      (line) => line.replace(/^.(?= )/, " ").replace(/^[-+]/, ""),
    ),
  ];
  for (const variant of variants) {
    if (!readings.some((reading) => sameTexts(reading.search, variant.search))) readings.push(variant);
  }
  const unmarked = body.some((line) => !isBlank(line) && !/^[-+ ]/.test(line));
  const [, start, count] = /^@@ -(\d+)(?:,(\d+))?/.exec(header) ?? [];
  return {
    readings,
    faults: unmarked ? [{ cause: "markers", note: "A line of the hunk has no leading space, plus or minus." }] : [],
    line: start === undefined ? undefined : Math.max(0, Number(start) - (count === "0" ? 0 : 1)),
  };
}
