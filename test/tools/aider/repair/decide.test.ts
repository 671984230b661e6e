import { expect, test } from "vitest";
import type { ReplyContext } from "../../../../src/edit/types.js";
import { decideRepair, type Unaided } from "../../../../src/tools/aider/repair/decide.js";
import { answerHook } from "../../../../src/tools/aider/repair/hook.js";
import { block, CART, changed, LABEL, listing, missing, QUANTITY, SOLVED } from "../../../support/cart.js";

const PATH = "src/cart.js";
const REJECTED: Unaided = { outcome: "rejected", changes: {} };

function decide(reply: string, unaided = REJECTED, context: Partial<ReplyContext> = {}) {
  const chat = { files: { [PATH]: CART }, editable: [PATH], readOnly: [] };
  return decideRepair({ reply, format: "diff", cutOff: false, ...chat, ...context }, unaided);
}

function writing(text: string, outcome: Unaided["outcome"] = "accepted"): Unaided {
  return { outcome, changes: { [PATH]: text } };
}

test("a reply that Aider would half apply lands whole", async () => {
  expect(await decide(block(missing(QUANTITY)) + block(LABEL), writing(changed(LABEL), "rejected"))).toEqual({
    files: { [PATH]: SOLVED },
    paths: [PATH],
    causes: ["trailing-space"],
    leftOut: 0,
    mayBeExample: false,
  });
});

test("a reply that Aider applies as meant is left alone, even with a blank line less", async () => {
  for (const text of [changed(QUANTITY), changed(QUANTITY).replace("\n\n", "\n")])
    expect(await decide(block(QUANTITY), writing(text))).toEqual({
      leftAlone: expect.stringContaining("as it was meant"),
    });
});

test("a file keeps its line ends and its byte order mark", async () => {
  const saved = (text: string): string => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const decision = await decide(block(QUANTITY), writing(`\ufeff${changed(QUANTITY)}`), {
    files: { [PATH]: saved(CART) },
  });
  expect(decision).toMatchObject({ files: { [PATH]: saved(changed(QUANTITY)) }, causes: ["line-endings"] });
});

test.each([
  ["text that is not in the file", block(["  const fee = lookUp(region);", "  const fee = 0;"]), /cannot be told/],
  [
    "one good block beside such a one",
    block(missing(LABEL)) + block(["  audit(order);", "  log();"]),
    /cannot be told/,
  ],
  ["a block that fits several places", block(["}", "} // End."]), /several readings/],
  ["an edit that is there already", block([LABEL[1], LABEL[0]]), /changes nothing/],
  ["code that does not parse", block(missing([QUANTITY[0], "    sum += (item.price;"])), /would not parse/],
])("%s goes to Aider untouched", async (_, reply, reason) => {
  expect(await decide(reply)).toEqual({ leftAlone: expect.stringMatching(reason) });
});

test("a body never loses its header, even where the file would parse", async () => {
  const python = "def rate():\n    return 0.2\n\n\ndef total(items):\n    price = sum(items)\n    return price\n";
  const context = { files: { "cart.py": python }, editable: ["cart.py"] };
  const reply = block(missing(["def total(items):", "    # The total."]), "cart.py");
  expect(await decide(reply, REJECTED, context)).toEqual({ leftAlone: expect.stringContaining("lose its header") });
});

test("a file that the model was not shown gets only the bytes that Aider would offer to write", async () => {
  const tax = "export const rate = 0.2;\n";
  const context = { files: { [PATH]: CART, "src/tax.js": tax } };
  const toTax = (search: string): string =>
    block(missing(QUANTITY)) + block([search, "export const rate = 0.3;"], "src/tax.js");
  expect(await decide(toTax("export const rate = 0.2; "), REJECTED, context)).toEqual({
    leftAlone: "The model was not shown src/tax.js.",
  });
  const changes = { "src/tax.js": tax.replace("2", "3") };
  expect(await decide(toTax(tax.trim()), { outcome: "rejected", changes }, context)).toMatchObject({
    files: { [PATH]: changed(QUANTITY), ...changes },
  });
});

test.each(["spec.md", "../outside.js", ".git/config"])("a block for %s is never written", async (path) => {
  const context = { files: { [PATH]: CART, "spec.md": "Old rule.\n" }, readOnly: ["spec.md"] };
  const forbidden = block([path === "spec.md" ? "Old rule." : "", "New rule."], path);
  const decision = await decide(block(missing(QUANTITY)) + forbidden, REJECTED, context);
  expect(decision).toEqual(expect.objectContaining({ files: { [PATH]: changed(QUANTITY) }, leftOut: 1 }));

  // Where that block is the only fault, Aider's own question about it stands.
  const changes = { [PATH]: changed(QUANTITY), [path]: "New rule.\n" };
  expect(await decide(block(QUANTITY) + forbidden, { outcome: "accepted", changes }, context)).toHaveProperty(
    "leftAlone",
  );
});

test("a listing needs the user's yes unless Aider would have written it", async () => {
  const part = listing("export function total(items) {\n  return subtotal(items) * 1.2;\n}\n");
  const files = { [PATH]: CART.replace("(1 + rate())", "1.2") };
  expect(await decide(part, { outcome: "accepted", changes: {} })).toMatchObject({ files, mayBeExample: true });
  const elided = SOLVED.replace("  return subtotal(items) * (1 + rate());", "  // ... existing code ...");
  expect(await decide(listing(elided), writing(elided), { format: "whole" })).toMatchObject({
    files: { [PATH]: SOLVED },
    mayBeExample: false,
  });
});

test("a reply with which Aider would delete a file is left to it", async () => {
  const unaided: Unaided = { outcome: "rejected", changes: { "old.js": null } };
  expect(await decide(block(missing(QUANTITY)), unaided)).toEqual({ leftAlone: "Aider would delete a file." });
});

test("a question that cannot be read gets an error for an answer", async () => {
  expect(JSON.parse(await answerHook(Buffer.from("{")))).toEqual({ error: expect.stringContaining("JSON") });
});
