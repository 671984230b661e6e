import { languageOf } from "../../syntax/languages.js";
import { definedName } from "../../syntax/names.js";
import { linesOf } from "../lines.js";
import { type Edit, type FileName, type Parsed, plainEdit, type Scan } from "./edit.js";
import { unfence } from "./fences.js";
import { type Field, readFields, startsField } from "./fields.js";
import { isPathLike } from "./names.js";

type Call = Partial<Record<Field["role"], string>>;

/** Tool calls that were written as text. One is known by its shape: a path with old and new text, or with content. */
export function parseCall(scan: Scan, at: number): Parsed | undefined {
  if (!startsField(scan.lines[at] ?? "")) return undefined;
  const text = scan.textFrom(at);
  const { fields, length } = readFields(text);
  const written = text.slice(0, length);
  const next = at + written.split("\n").length;
  const isPath = ({ role, value = "" }: Field): boolean =>
    (role === "path" || (role === "other" && languageOf(value) !== undefined)) &&
    (isPathLike(value.trim()) || scan.isKnown(value.trim()));
  const path = fields.find(isPath)?.value?.trim();
  const last = fields.at(-1);
  if (path && last?.value === undefined && last?.role !== "other") {
    return {
      edits: [plainEdit("unread", "other", linesOf(text), { text: path, source: "line" })],
      next: scan.lines.length,
    };
  }
  const everywhere = /replace_?all\W+true/i.test(text.slice(0, length + 100));
  const calls = callsIn(
    fields.flatMap((field): Field | [] =>
      isPath(field) ? { ...field, role: "path" } : field.role === "path" ? [] : field,
    ),
  );
  const edits = calls.flatMap((call) => {
    const name: FileName | undefined = call.path ? { text: call.path.trim(), source: "line" } : undefined;
    return editsOf(call, name, scan).map(
      (edit): Edit => ({
        ...edit,
        syntax: "other",
        name: edit.name ?? scan.label(),
        hint: { ...edit.hint, everywhere },
      }),
    );
  });
  return edits.length > 0 ? { edits, next } : undefined;
}

/** A call ends where a role comes again. Its path may come first or last, and may serve several edits. */
function callsIn(fields: readonly Field[]): Call[] {
  // Text without a role matters only if it could hold an edit or a call of its own.
  const telling = fields.filter(({ role, value = "" }) => role !== "other" || /\n|^\s*[[{]|^sed /.test(value));
  const pathComesFirst = telling[0]?.role === "path";
  const calls: Call[] = [];
  for (const { role, value } of telling) {
    const current = calls.at(-1);
    if (current && current[role] === undefined && !(role === "path" && pathComesFirst)) current[role] = value;
    else calls.push({ path: pathComesFirst ? current?.path : undefined, [role]: value });
  }
  return calls.map((call, at) => ({ ...call, path: call.path ?? calls.slice(at).find(({ path }) => path)?.path }));
}

function editsOf(call: Call, name: FileName | undefined, scan: Scan): Edit[] {
  const fresh = call.new ?? call.content;
  if (call.old !== undefined && fresh !== undefined) {
    const versions: Edit["versions"] = [{ search: unfence(linesOf(call.old)), replace: unfence(linesOf(fresh)) }];
    return [{ kind: "search-replace", syntax: "other", name, versions, faults: [] }];
  }
  // A field may wrap blocks, a diff or another call. The text of a file starts with none of these.
  const isText = name !== undefined && fresh !== undefined && !/^\s*(?:```\w*\n)?(?:<{5}|-{3}|@@|\*{3} )/.test(fresh);
  const wrapped = isText
    ? []
    : scan.parse(fresh ?? call.other ?? "").filter((edit) => edit.kind !== "listing" || edit.name);
  if (wrapped.length > 0)
    return wrapped.map((edit) => ({ ...edit, name: edit.name?.source === "line" ? edit.name : name }));
  const unnamed = linesOf(fresh ?? call.other ?? "");
  if (!name) return unnamed.some(definedName) ? [plainEdit("listing", "other", unfence(unnamed))] : [];
  if (fresh !== undefined) return [plainEdit("listing", "other", unfence(linesOf(fresh)), name)];
  const leftOver = call.old ?? call.other;
  return leftOver === undefined ? [] : [plainEdit("unread", "other", linesOf(leftOver), name)];
}
