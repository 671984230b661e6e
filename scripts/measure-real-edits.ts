import { parseArgs } from "node:util";
import { createPatch } from "diff";
import { readReply } from "../src/edit/read.js";
import type { ReplyAnalysis, TextFiles } from "../src/edit/types.js";
import { gitId, readRealEdits } from "./real-edits.js";

const USAGE = `Measures extraction on real replies.

  npx tsx scripts/measure-real-edits.ts POINTERS.jsonl CLONE... [--show VERDICT]

The clones hold the transcripts (at HEAD) and the files that the replies were aimed at, in any order.
--show prints each reply whose verdict from Aider starts so, with what was extracted.`;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "string" } } });
const [pointerFile, ...clones] = positionals;
if (pointerFile === undefined || clones.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const counts = new Map<string, number>();
const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);

for (const { number, reply, files, aider, before, after } of readRealEdits(pointerFile, clones)) {
  const editable = Object.keys(files);
  const analysis = await readReply({ reply, cutOff: false, format: "diff", files, editable, readOnly: [] });
  const { extracted, blocks } = analysis;

  const single = Object.keys(extracted ?? {}).length === 0 ? "changes nothing" : "one reading";
  const result = ["cannot be told", single][analysis.readings.length] ?? "several readings";
  count(`replies, ${aider}: ${result}`);
  for (const block of blocks.filter(({ match }) => match === "none")) {
    count(
      `unmatched blocks, ${aider}: ${block.causes.join(" + ")}: ${block.extracted ? "extracted" : "not extracted"}`,
    );
  }
  // The known bytes are those of the blocks that have their markers. A few replies hold further blocks that do not.
  const marked = blocks.flatMap(({ causes }, at) => (causes.includes("markers") ? [] : [at]));
  const meant = marked.length === blocks.length ? extracted : analysis.extractOnly(marked);
  const ids = Object.entries({ ...files, ...meant }).map(([path, text]) => [path, gitId(text)] as const);
  const scope = meant === extracted ? "" : ", from the blocks with intact markers";
  const isRight = meant !== null && ids.every(([path, id]) => id === (after?.[path] ?? before[path]));
  if (after) count(`replies with known bytes: ${isRight ? "the same" : "DIFFERENT"}${scope}`);
  if (after && !isRight) process.exitCode = 1;
  if ((values.show !== undefined && aider.startsWith(values.show)) || (after && !isRight))
    show(number, files, analysis);
}
for (const [what, number] of [...counts].sort()) console.log(`${String(number).padStart(4)}  ${what}`);

function show(number: number, files: TextFiles, { blocks, readings, extractOnly }: ReplyAnalysis): void {
  for (const [at, block] of blocks.entries()) {
    if (block.match === "exact" && block.causes.length === 0 && readings.length === 0) continue;
    console.log(
      `=== reply ${number}, block ${at + 1}: ${block.match} (${block.causes.join(", ")}), ${block.steps.join("; ") || "not extracted"}`,
    );
    console.log(block.evidence.map(({ note }) => note).join("\n"));
    if (block.nearest)
      console.log(createPatch("file to SEARCH", block.nearest.text, block.search, "", "", { context: 1 }));
    if (!block.extracted) continue;
    console.log(createPatch("SEARCH to REPLACE", block.search, block.replace, "", "", { context: 1 }));
    const upTo = (end: number) =>
      ({ ...files, ...extractOnly(Array.from({ length: end }, (_, index) => index)) })[block.path ?? ""] ?? "";
    console.log(createPatch("extracted", upTo(at), upTo(at + 1), "", "", { context: 2 }));
  }
}
