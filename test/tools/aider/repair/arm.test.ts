import { beforeAll, expect, test } from "vitest";
import { blobText } from "../../../../src/schema/blobs.js";
import { repairLinesIn } from "../../../../src/tools/aider/repair/line.js";
import {
  block,
  cartProject,
  changed,
  LABEL,
  listing,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  SOLVED,
} from "../../../support/cart.js";
import { openTrialRunner } from "../../../support/trial-runner.js";

const PATH = "src/cart.js";
const HALF_LOST = block(missing(QUANTITY)) + block(LABEL);
const ELIDED = listing(SOLVED.replace("  return sum;", "  // ... existing code ..."));
const HUNKS = [
  "@@ ... @@",
  "   for (const item of items) {",
  "-    sum += item.pirce;",
  `+${QUANTITY[1]}`,
  "   }",
  "   return sum;",
  "@@ ... @@",
  `-${LABEL[0]}`,
  `+${LABEL[1]}`,
].join("\n");
const UDIFF = `\`\`\`diff\n--- ${PATH}\n+++ ${PATH}\n${HUNKS}\n\`\`\`\n`;
const PATCH = `*** Begin Patch\n*** Update File: ${PATH}\n${HUNKS.replaceAll("@@ ... @@", "@@")}\n*** End Patch\n`;

let runner: Awaited<ReturnType<typeof openTrialRunner>>;
beforeAll(async () => {
  runner = await openTrialRunner({ sandbox: "off" });
});

async function play(arm: string, replies: string[], files: Record<string, string> = {}) {
  const trial = await runner.play(await runner.jobFor(`${cartProject(files)}/shop/cart`, arm), replies);
  const outputs = trial.recording.rounds.map(({ aider }) => (aider ? blobText(runner.blobs, aider.output) : ""));
  return { ...trial, lines: outputs.flatMap(repairLinesIn) };
}

test.each([
  ["diff", [HALF_LOST]],
  ["diff-fenced", [HALF_LOST]],
  ["udiff", [UDIFF]],
  ["patch", [PATCH]],
  ["whole", [ELIDED]],
  ["architect", ["Count the quantities, and mend the label.", HALF_LOST]],
])("aider:%s loses an edit that lands with +repair, with no further request", async (format, replies) => {
  expect((await play(`aider:${format}`, replies)).verdict).toBe("format");
  const repaired = await play(`aider:${format}+repair`, replies);
  expect([repaired.verdict, repaired.final, repaired.prompts.length]).toEqual([
    "pass",
    { [PATH]: SOLVED },
    replies.length,
  ]);
  expect([repaired.effects.at(-1), repaired.rounds.at(-1)?.blame]).toEqual([
    expect.stringMatching(/lenient|exact/),
    undefined,
  ]);
  expect(repaired.lines).toEqual([expect.stringContaining(PATH)]);
});

test("a sound reply, and one whose meaning cannot be told, go just as they do without the repair", async () => {
  const replies = [block(LABEL) + block(["  const fee = lookUp(region);", "  const fee = 0;"]), block(QUANTITY)];
  const plain = await play("aider:diff", replies);
  const repairing = await play("aider:diff+repair", replies);
  expect(plain.effects).toEqual(["partial", "exact"]);
  expect([repairing.prompts, repairing.final, repairing.lines]).toEqual([plain.prompts, plain.final, []]);
});

test("an architect's own code is not applied", async () => {
  const { recording, final } = await play("aider:architect+repair", [HALF_LOST]);
  expect([recording.rounds.map(({ role }) => role), final]).toEqual([["architect", "editor"], {}]);
});

test("a reply that names another file keeps its edits, and the model still gets that file", async () => {
  const replies = [`The rate in src/tax.js stays.\n\n${RIGHT_BLOCKS}`];
  expect((await play("aider:diff", replies)).final).toEqual({});
  const { final, prompts, lines } = await play("aider:diff+repair", replies);
  expect([final, lines]).toEqual([{ [PATH]: SOLVED }, [expect.stringContaining("(file-mention)")]]);
  expect(prompts).toEqual([expect.any(String), expect.stringContaining("I added these files to the chat: src/tax.js")]);
});

test("a file that the model has not seen is not overwritten", async () => {
  const { final, prompts } = await play("aider:whole+repair", [
    listing("export const rate = () => 0;\n", "src/tax.js"),
  ]);
  expect([final, prompts.length]).toEqual([{}, 2]);
});

test("a repaired edit is linted, and Windows line ends are kept", async () => {
  const python = "def total(items):\r\n    price = sum(items)\r\n    return price\r\n";
  const files = {
    "scenario.yaml": "repo: ./repo\ntask: Mend it.\nedit: [cart.py]\ntest:\n  command: node check.mjs\n  report: tap\n",
    "repo/cart.py": python,
  };
  const reply = block(missing(["    return price", "    return price + fee"]), "cart.py");
  const { final, prompts } = await play("aider:diff+repair", [reply], files);
  expect(final).toEqual({ "cart.py": python.replace("return price", "return price + fee") });
  expect(prompts[1]).toContain("undefined name 'fee'");
});

test("Python that would not compile is left to Aider, though its grammar finds no error", async () => {
  const files = {
    "scenario.yaml": "repo: ./repo\ntask: Mend it.\nedit: [cart.py]\ntest:\n  command: node check.mjs\n  report: tap\n",
    "repo/cart.py": "def total(items):\n    price = sum(items)\n    return price\n",
  };
  const reply = block(["    price = sum(items) \n    return price", "    price = sum(items)\nreturn price"], "cart.py");
  const { final, effects } = await play("aider:diff+repair", [reply], files);
  expect([final, effects[0]]).toEqual([{}, "rejected"]);
});

test("a new file is made along with a repaired edit, and the spec is not touched", async () => {
  const reply =
    block(missing(QUANTITY)) +
    block(["", "export const ZERO = 0;"], "src/zero.js") +
    block(["# Cart", "# Bag"], "spec.md");
  const { final, lines } = await play("aider:diff+repair", [reply]);
  expect(final).toEqual({ [PATH]: changed(QUANTITY), "src/zero.js": "export const ZERO = 0;\n" });
  expect(lines).toEqual([expect.stringContaining("It left out 1 block")]);
});

test("a block that leaves the repository does not take the others with it", async () => {
  const replies = [RIGHT_BLOCKS + block(["", "Done."], "../notes.txt")];
  expect((await play("aider:diff", replies)).final).toEqual({});
  expect((await play("aider:diff+repair", replies)).final).toEqual({ [PATH]: SOLVED });
});
