import { expect, test } from "vitest";
import { blobText, memoryBlobs } from "../../src/schema/blobs.js";
import { type Tree, withText } from "../../src/schema/tree.js";
import { type Played, trueVerdicts } from "../../src/selftest/truth.js";

const blobs = memoryBlobs();
const tree = (text: string): Tree => withText({}, { "a.js": text }, blobs);
const passes = async (files: Tree) => blobText(blobs, files["a.js"].blob).startsWith("right");

function round(meant: string | undefined, after: string, finish: Played["finish"] = "stop"): Played {
  return { text: "", finish, meant: meant === undefined ? undefined : tree(meant), after: tree(after) };
}

test.each<[string, Played[], string[]]>([
  ["files that pass, whatever was meant", [round("wrong", "right")], ["pass"]],
  ["right code that did not land", [round("right", "old")], ["format"]],
  ["right code that was lost before wrong code landed", [round("right", "old"), round("wrong", "wrong")], ["format"]],
  ["right code that drift alone broke", [round("right\n", "\nright\n")], ["format"]],
  ["right code that landed, and was then broken", [round("right", "right"), round("wrong", "wrong")], ["logic"]],
  ["wrong code that landed with drift", [round("wrong\r\n\r\ncode", "wrong\ncode\n")], ["logic"]],
  ["wrong code that landed on a retry", [round("wrong", "old"), round("wrong", "wrong")], ["logic"]],
  ["wrong code that stayed lost", [round("wrong", "old"), round(undefined, "old")], ["both"]],
  ["wrong code that landed at another depth", [round("wrong\n  code", "wrong\n    code")], ["both", "logic"]],
  [
    "wrong code whose edit of blank lines alone stayed lost",
    [{ ...round("wrong\n\ncode", "wrong\ncode"), editsBlankLines: true }],
    ["logic", "both"],
  ],
  [
    "wrong code whose edit of blank lines alone landed",
    [{ ...round("wrong\n\ncode", "wrong\n\ncode"), editsBlankLines: true }],
    ["logic"],
  ],
  ["right code that was cut off", [round("right", "old", "length")], ["truncated"]],
  ["prose", [round(undefined, "old")], ["no-edit"]],
])("the truth of %s", async (_, rounds, verdicts) => {
  expect(await trueVerdicts(rounds, { blobs, raw: false, start: {}, passes })).toEqual(verdicts);
});
