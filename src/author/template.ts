import { posix } from "node:path";
import type { Executor } from "../exec/executor.js";
import { type Tree, withText } from "../schema/tree.js";
import type { ScenarioDraft } from "./draft.js";
import { measureTests, type TestOptions } from "./test-options.js";

const SPEC = `# Free shipping

Change \`shippingCost\` in shipping.js, so that an order of 5000 cents or more ships for nothing.
A smaller order still costs 495 cents.
`;

const TESTS = `import assert from "node:assert/strict";
import test from "node:test";
import { shippingCost } from "./shipping.js";

test("[happy] a small order pays the flat rate", () => assert.equal(shippingCost(1200), 495));
test("[happy] a large order ships for nothing", () => assert.equal(shippingCost(9000), 0));
test("[edge] so does an order of exactly 5000 cents", () => assert.equal(shippingCost(5000), 0));
`;

/** A small scenario with one of each part, to be edited into the user's own. */
export async function draftTemplate(options: TestOptions, executor: Executor): Promise<ScenarioDraft> {
  const { test: command, setup, cwd, report, timeout, memory, visible } = options;
  const at = (name: string): string => posix.join(cwd ?? "", name);
  const tree = (name: string, text: string): Tree => withText({}, { [at(name)]: text }, executor.blobs);
  const code = (cost: string): Tree =>
    tree(
      "shipping.js",
      `const FLAT_RATE = 495;\n\n/** In cents. */\nexport function shippingCost(subtotal) {\n  return ${cost};\n}\n`,
    );
  const files = { ...tree("package.json", '{ "type": "module" }\n'), ...code("FLAT_RATE") };
  const tests = tree("shipping.test.js", TESTS);
  const reference = code("subtotal >= 5000 ? 0 : FLAT_RATE");
  const test = command
    ? (await measureTests({ ...options, test: command }, { files, tests, reference }, executor)).workspace.test
    : { report, cwd, timeout: timeout ?? 10, memory, visible };
  return {
    settings: {
      repo: "./repo",
      task: "Add free shipping, as spec.md says.",
      edit: [at("shipping.js")],
      setup: setup || undefined,
      test,
    },
    spec: SPEC,
    parts: { repo: files, tests, reference, "bugs/off-by-one": code("subtotal > 5000 ? 0 : FLAT_RATE") },
  };
}
