import { type Edit, type FileName, type Parsed, plainEdit, type Scan } from "./edit.js";

const HERE_DOCUMENT = /^(?:\$ )?(?:cd \S+ && )?(?:cat|tee|apply_?patch|git apply|patch)\b.*<<-?\s*["']?(\w+)["']?/;
const DESTINATION = /(?:(>>|\btee -a )|>|\btee )\s*["']?([\w./-]+)/;
/** Commands that change a file in a way that only running them would show. */
const EDITS_IN_PLACE =
  /^(?:\$ )?(?:git mv |(?:sed|perl) (?:-\w+ )*-\w*i|(?:echo|printf) .*>>?\s*\S+\.\w+\s*$|python3? - ?<<)|(?:^|\| *)(?:(?:Set|Add)-Content|Out-File) /;
const MAX_LENGTH = 2000;

/** A shell command that writes a file, or applies a patch, from a here-document. */
export function parseShell(scan: Scan, at: number): Parsed | undefined {
  const { lines } = scan;
  const command = (lines[at] ?? "").slice(0, MAX_LENGTH);
  if (EDITS_IN_PLACE.test(command)) return { edits: [plainEdit("unread", "other", [command])], next: at + 1 };
  const [, terminator] = HERE_DOCUMENT.exec(command) ?? [];
  if (terminator === undefined) return undefined;
  const end = lines.indexOf(terminator, at + 1);
  if (end < 0) return undefined;
  const body = lines.slice(at + 1, end);
  const [, appends, path] = DESTINATION.exec(command) ?? [];
  const name: FileName | undefined =
    path && !/\.(?:diff|patch)$/.test(path) ? { text: path, source: "line" } : undefined;
  const edits: Edit[] = name
    ? [plainEdit(appends ? "search-replace" : "listing", "other", body, name)]
    : scan.parse(body.join("\n")).map((edit) => ({ ...edit, syntax: "other", faults: [] }));
  return { edits, next: end + 1 };
}
