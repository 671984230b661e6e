import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, CART, type Change, changed, listing, QUANTITY } from "../support/cart.js";
import { patchbench } from "../support/cli.js";
import { ownProject } from "../tools/aider/repair/own-aider.js";

const NEAR_MISS: Change = [
  "  let sum = 0;\n  for (const item of itmes) {\n    sum += item.price;",
  "  let sum = 0;\n  for (const item of itmes) {\n    sum += item.price * item.quantity;",
];
const PROMPT = "diff> ";

test("a session in a terminal: a near miss lands in one request, is committed and undone, and Aider asks as ever", async () => {
  const withNewFile = block(NEAR_MISS) + block(["", "export const ZERO = 0;"], "src/zero.js");
  const example = `You could write it so:\n\n${listing("export function total(items) {\n  return subtotal(items) * 1.2;\n}\n")}`;
  const { repo, asked, git, openTerminal, read } = await ownProject({ "src/cart.js": CART }, [
    `${block(NEAR_MISS)}\n\`\`\`bash\necho checked\n\`\`\`\n`,
    withNewFile,
    example,
    block(NEAR_MISS),
    withNewFile,
  ]);
  const terminal = openTerminal(["--edit-format", "diff", "src/cart.js"]);
  const say = async (line: string, awaited: string): Promise<string> => {
    terminal.type(`${line}\r`);
    return terminal.until(awaited);
  };
  const undo = async (): Promise<void> => {
    await say("/undo", "Now at:");
    await terminal.until(PROMPT);
    expect([read("src/cart.js"), git("log", "--format=%s")]).toEqual([CART, "Start"]);
  };
  await terminal.until(PROMPT);

  const shown = await say("Count the quantities.", "Run shell command?");
  expect(shown).toContain("itmes");
  expect(shown).toMatch(
    /patchbench repaired the edit to src\/cart\.js \(near-miss\), sparing a retry of about [\d,]+ tokens\.\s+Applied edit to src\/cart\.js/,
  );
  expect(shown).not.toContain("did not conform");
  await say("n", PROMPT);
  expect(asked).toHaveLength(1);
  expect(read("src/cart.js")).toBe(changed(QUANTITY));
  expect([git("log", "--format=%s"), git("status", "--porcelain")]).toEqual(["Change the cart\nStart", ""]);
  await undo();

  // A file that the user refuses is not made.
  await say("Again, with a constant.", "Create new file?");
  await say("n", "Applied edit to src/cart.js");
  await terminal.until(PROMPT);
  expect([read("src/cart.js"), existsSync(join(repo, "src/zero.js"))]).toEqual([changed(QUANTITY), false]);
  await undo();

  // Code that answers a question is applied only on a yes, and an answer in ask mode never.
  await say("How would a fixed rate look?", "Apply it as an edit? (Y)es/(N)o [No]");
  await say("", PROMPT);
  await say("/ask How would you count them?", "Tokens:");
  await terminal.until(PROMPT);
  expect(read("src/cart.js")).toBe(CART);

  // What the user saves while Aider waits for an answer is not overwritten.
  await say("Once more.", "Create new file?");
  writeFileSync(join(repo, "src/cart.js"), `// Mine.\n${CART}`);
  await say("y", "did not conform");
  await terminal.until("I have nothing to add.");
  await terminal.until(PROMPT);
  expect(read("src/cart.js")).toBe(`// Mine.\n${CART}`);

  // One Ctrl-C ends neither Aider nor the repair.
  terminal.type("\x03");
  await terminal.until("^C again to exit");
  await terminal.until(PROMPT);
  terminal.type("/exit\r");
  expect((await terminal.exit).exitCode).toBe(0);
});

test("an Aider that is not there is named, with no word of a flag", async () => {
  const { exitCode, stderr } = await patchbench(["aider"], { env: { PATCHBENCH_AIDER: "/no/such/aider" } });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^error: \/no\/such\/aider does not exist/)]);
});

test("a time limit that is no number is refused before Aider is looked for", async () => {
  const env = { PATCHBENCH_AIDER: "/no/such/aider", PATCHBENCH_REPAIR_SECONDS: "soon" };
  const { exitCode, stderr } = await patchbench(["aider"], { env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('PATCHBENCH_REPAIR_SECONDS is "soon"')]);
});
