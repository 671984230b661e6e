import { parseArgs } from "node:util";
import { createPatch } from "diff";
import { applyCases, type RepairResult } from "./bench/repair-cases.js";
import { gitId, type RealEdit, readRealEdits } from "./real-edits.js";

const USAGE = `Gives real replies to Aider, without the repair and with it.

  npx tsx scripts/measure-repair.ts POINTERS.jsonl CLONE... [--show]

The arguments are those of measure-real-edits.ts. --show prints what each repair wrote.`;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "boolean" } } });
const [pointerFile, ...clones] = positionals;
if (pointerFile === undefined || clones.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const edits = readRealEdits(pointerFile, clones);
const results = await applyCases(edits.map(({ reply, files }) => ({ format: "diff", reply, files })));
const counts = new Map<string, number>();
for (const [index, edit] of edits.entries()) {
  const result = results[index];
  if (!result) throw new Error(`Reply ${edit.number} has no result.`);
  const row = `${whatAiderDid(edit, result)}: ${whatTheRepairDid(edit, result)}`;
  counts.set(row, (counts.get(row) ?? 0) + 1);
  if (values.show && result.repairing.said.length > 0) show(edit, row, result);
}
for (const [row, number] of [...counts].sort()) console.log(`${String(number).padStart(4)}  ${row}`);

function whatAiderDid(edit: RealEdit, { plain }: RepairResult): string {
  return `Aider ${plain.rejected ? "rejects it" : "accepts it"}${againstKnownBytes(edit, plain.changes)}`;
}

function whatTheRepairDid(edit: RealEdit, { plain, repairing }: RepairResult): string {
  if (repairing.said.some((line) => line.startsWith("patchbench repaired")))
    return `repaired${againstKnownBytes(edit, repairing.changes)}`;
  const same = plain.rejected === repairing.rejected && sameFiles(plain.changes, repairing.changes);
  return same ? "left alone" : "left alone, YET DIFFERENT";
}

/** The bytes are known where every block matches once. */
function againstKnownBytes({ after, files }: RealEdit, changes: Record<string, string>): string {
  if (!after) return "";
  const idsOf = (texts: Record<string, string>) =>
    Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, gitId(text)]));
  return sameFiles(idsOf({ ...files, ...changes }), { ...idsOf(files), ...after })
    ? " (known bytes)"
    : " (OTHER bytes)";
}

function sameFiles(a: Record<string, string>, b: Record<string, string>): boolean {
  return Object.keys({ ...a, ...b }).every((path) => a[path] === b[path]);
}

function show({ number, files }: RealEdit, row: string, { repairing }: RepairResult): void {
  console.log(`=== reply ${number}. ${row}\n${repairing.said.join("\n")}`);
  for (const [path, text] of Object.entries(repairing.changes)) console.log(createPatch(path, files[path] ?? "", text));
}
