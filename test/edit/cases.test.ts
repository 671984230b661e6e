import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { judgeDelivery } from "../../src/edit/delivery.js";
import { readReply } from "../../src/edit/read.js";
import type { ReplyContext } from "../../src/edit/types.js";

const cases = JSON.parse(readFileSync(new URL("fixtures/edit-cases.json", import.meta.url), "utf8"));

/** What Aider 0.86.2 did with each reply. It lost those that are not listed. */
const EFFECTS = {
  none: "no-code",
  exact:
    "exact exact-dollar-patterns exact-out-of-order exact-new-file exact-real-entities exact-no-change " +
    "several-matches filename-without-folder",
  lenient: "indent-uniform crlf-file no-final-newline already-applied block-twice wrong-file edits-the-spec",
  partial: "overlap half-applied",
  misapplied:
    "elision-in-replace filename-decorated underline-in-search underline-in-replace line-separator " +
    "empty-search-whole-file draft-in-reasoning",
};

/** The cases ask for no cause here, and there is one to give. */
const UNLABELLED = {
  "first-line-names-file": ["filename"],
  "line-separator": ["unicode"],
  "several-matches": ["ambiguous"],
};

describe.each(cases)("$id: $about", ({ id, files, read = {}, edit, reply, finish, causes, meant, aider }) => {
  const context: ReplyContext = {
    reply,
    cutOff: finish === "length",
    format: "diff",
    files: { ...files, ...read },
    editable: edit,
    readOnly: Object.keys(read),
  };

  test("the cause is named, with evidence, and the meant code is extracted", async () => {
    const { blocks, extracted } = await readReply(context);
    expect(meant ?? [null]).toContainEqual(extracted);
    const shown = blocks.flatMap((block) => block.evidence.map(({ cause }) => cause));
    if (causes.length > 0) expect(causes).toEqual(expect.arrayContaining([expect.toBeOneOf(shown)]));
    else expect(shown).toEqual(UNLABELLED[id] ?? []);
  });

  test("what Aider did is read from the bytes", async () => {
    const { effect, damage } = judgeDelivery(context, await readReply(context), { ...context.files, ...aider.changed });
    expect(effect).toBe(Object.entries(EFFECTS).find(([, ids]) => ids.split(" ").includes(id))?.[0] ?? "lost");
    expect(damage.length > 0).toBe(effect === "misapplied");
  });
});
