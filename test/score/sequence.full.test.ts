import { expect, test } from "vitest";
import {
  block,
  CART,
  type Change,
  cartProject,
  changed,
  LABEL,
  missing,
  QUANTITY,
  WRONG_QUANTITY,
} from "../support/cart.js";
import { openTrialRunner } from "../support/trial-runner.js";

const { jobFor, play } = await openTrialRunner();
const job = await jobFor(cartProject());

const IMPORT = 'import { rate } from "./tax.js";';
const USE_CONSTANT: Change = [LABEL[0], '  return count === 1 ? ONE : String(count).concat(" items");'];
const declare = (text: string): string => block([IMPORT, `${IMPORT}\nconst ONE = "${text}";`]);

test("a lost edit followed by prose is still known", async () => {
  expect((await play(job, [block(missing(WRONG_QUANTITY)), "I see no fault."])).verdict).toBe("both");
});

test("a lost definition that comes again with other escapes, in a wider block, is taken once", async () => {
  const helper = (quote: string) => `const one = ${quote}one${quote};\nconst many = ${quote}items${quote};`;
  const lost = block(missing([IMPORT, `${IMPORT}\n${helper('\\"')}`]));
  const opening = "export function subtotal(items) {";
  const again = block([opening, `${helper('"')}\n${opening}`]) + block(WRONG_QUANTITY);
  expect((await play(job, [lost, again])).verdict).toBe("logic");
});

test("a file that lost only its byte order mark has landed", async () => {
  const marked = await jobFor(cartProject({ "repo/src/cart.js": `\ufeff${CART}` }), "aider:whole");
  const trial = await play(marked, [`src/cart.js\n\`\`\`\n${changed(WRONG_QUANTITY)}\`\`\`\n`]);
  expect([trial.effects, trial.verdict]).toEqual([["lenient"], "logic"]);
});

test("a reply that starts again from the old file replaces what has landed, and does not add to it", async () => {
  const first = declare("one") + block(USE_CONSTANT) + block(missing(QUANTITY));
  const again = declare("1 item") + block(USE_CONSTANT) + block(QUANTITY);
  const trial = await play(job, [first, again]);
  expect(trial.final["src/cart.js"]?.match(/const ONE/g)).toHaveLength(2);
  expect([trial.verdict, trial.firstVerdict]).toEqual(["format", "both"]);
});

test("a reply that does not know of a doubled file is read against the file as it was meant", async () => {
  const doubled = block(["", changed(LABEL).trimEnd()]) + block(missing([IMPORT, IMPORT]));
  const trial = await play(job, [doubled, block(QUANTITY)]);
  expect(trial.final["src/cart.js"]?.length).toBeGreaterThan(2 * CART.length);
  expect(trial.verdict).toBe("format");
});

test("a file made under a mistaken name is no lost edit once the edit has landed", async () => {
  const limits = (name: string): string => block(["", "export const MOST = 99;"], name);
  const replies = [
    limits("src/limits.js (new file)") + block(missing(WRONG_QUANTITY)),
    limits("src/limits.js") + block(WRONG_QUANTITY),
  ];
  const trial = await play(job, replies);
  expect(Object.keys(trial.final)).toContain("src/limits.js (new file)");
  expect([trial.verdict, trial.firstVerdict]).toEqual(["logic", "both"]);
});

test("a right reply from the old file is lost, though all that it changes is already on disk", async () => {
  const both = (...changes: Change[]) => changes.map((change) => block(change)).join("");
  const harm: Change = [IMPORT, `${IMPORT}\nthrow new Error("left over");`];
  const trial = await play(job, [both(harm, QUANTITY) + block(missing(LABEL)), both(QUANTITY, LABEL)]);
  expect([trial.verdict, trial.firstVerdict]).toEqual(["format", "both"]);
});

test("a reply that clears away the markers which Aider wrote into the file has lost no edit", async () => {
  const unclosed = (change: Change) => block(change).replace(">>>>>>> REPLACE", ">>>>>>>");
  const first = unclosed([IMPORT, `${IMPORT}\n// Totals.`]) + unclosed(WRONG_QUANTITY);
  const garbage = `>>>>>>>\n\`\`\`\nsrc/cart.js\n\`\`\`js\n<<<<<<< SEARCH\n${QUANTITY[0]}\n`;
  const mending = block([`// Totals.\n${garbage}`, "// Totals.\n"])
    .replace(/```js/, "````js")
    .replace(/```\n$/, "````\n");
  const trial = await play(job, [first, mending + block(WRONG_QUANTITY)]);
  expect(trial.final["src/cart.js"]).toBe(changed([IMPORT, `${IMPORT}\n// Totals.`], WRONG_QUANTITY));
  expect(trial.verdict).toBeOneOf(["logic", "undetermined"]);
});

test("a lost blank line that the retry brings, in a block of another shape, has landed", async () => {
  const lost = block(missing([IMPORT, `${IMPORT}\n`]));
  const opening = "export function subtotal(items) {";
  const again = block([opening, `\n${opening}`]) + block(WRONG_QUANTITY);
  expect((await play(job, [lost, again])).verdict).toBe("logic");
});

test("a line of which Aider has made a junk file is no name in the retry", async () => {
  const whole = await jobFor(cartProject(), "aider:whole");
  const listing = (change: Change) =>
    `src/cart.js\n\`\`\`js\n${changed(change, LABEL).replace("export function subtotal", "/*\n```\nrun(example)\n```\n*/\n$&")}\`\`\`\n`;
  const trial = await play(whole, [listing(WRONG_QUANTITY), listing(QUANTITY)]);
  expect(Object.keys(trial.final)).toContain("run(example)");
  expect([trial.verdict, trial.firstVerdict]).toEqual(["format", "both"]);
});
