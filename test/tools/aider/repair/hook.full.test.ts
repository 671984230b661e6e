import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { hookVariables, START_SCRIPT } from "../../../../src/tools/aider/repair/hook.js";
import { block, CART, cartProject, changed, LABEL, missing, QUANTITY, SOLVED } from "../../../support/cart.js";
import { patchbench } from "../../../support/cli.js";
import { folderWith } from "../../../support/folders.js";
import { openTrialRunner } from "../../../support/trial-runner.js";
import { ownProject } from "./own-aider.js";

const FOLDER = packagePath("src/tools/aider/repair");
const HALF_LOST = block(missing(QUANTITY)) + block(LABEL);
const ONE_MESSAGE = ["--yes-always", "--no-pretty", "--edit-format", "diff", "--message", "Mend it.", "src/cart.js"];

test.each([
  { sandbox: "required", cold: false },
  { sandbox: "required", cold: true },
  { sandbox: "off", cold: true },
] as const)("the arm repairs with %j", async (options) => {
  const { jobFor, play } = await openTrialRunner(options);
  const { final, prompts } = await play(await jobFor(`${cartProject()}/shop/cart`, "aider:diff+repair"), [HALF_LOST]);
  expect([final, prompts.length]).toEqual([{ "src/cart.js": SOLVED }, 1]);
});

test.each<[string, RequestListener, string]>([
  ["is slow", () => {}, "it took over 1 s"],
  ["fails", (_, response) => response.end('{"error": "Out of order."}'), "Out of order."],
])("where the repair %s, Aider takes the reply as it is", async (_, listener, reason) => {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { python, switches, options, asked, read } = await ownProject({ "src/cart.js": CART }, [HALF_LOST]);
  const env = { ...options.env, ...hookVariables(address, FOLDER, 1) };
  const { stdout } = await execa(python, [join(FOLDER, START_SCRIPT), ...switches, ...ONE_MESSAGE], {
    ...options,
    env,
  });
  expect(stdout).toContain(`Aider takes it as it is: ${reason}`);
  expect([read("src/cart.js"), asked[1]]).toEqual([changed(LABEL), expect.stringContaining("failed to match")]);
});

test("an Aider with other insides is refused before it starts", async () => {
  const { switches, options, asked } = await ownProject({ "src/cart.js": CART });
  const fork =
    "import aider.coders\n\nasync def apply_updates(self): pass\n\naider.coders.Coder.apply_updates = apply_updates\n";
  const env = { ...options.env, PYTHONPATH: folderWith({ "sitecustomize.py": fork }) };
  const { exitCode, stderr } = await patchbench(["aider", ...switches, ...ONE_MESSAGE], { ...options, env });
  expect([exitCode, asked]).toEqual([2, []]);
  expect(stderr).toMatch(
    /does not know the insides of this Aider \(0\.\d+\.\d+\): Coder.apply_updates is asynchronous/,
  );
});

test("--dry-run writes nothing, and --apply is repaired too", async () => {
  const { switches, options, read } = await ownProject({ "src/cart.js": CART, "reply.md": HALF_LOST });
  const args = ["aider", ...switches, "--edit-format", "diff", "--apply", "reply.md", "src/cart.js"];
  expect((await patchbench([...args, "--dry-run"], options)).stdout).toContain("Did not apply edit to src/cart.js");
  expect(read("src/cart.js")).toBe(CART);
  await patchbench(args, options);
  expect(read("src/cart.js")).toBe(SOLVED);
});

test("the user's --encoding and --line-endings hold", async () => {
  const text = `// Größe\n${CART}`;
  const { repo, switches, options } = await ownProject({ "src/cart.js": Buffer.from(text, "latin1") }, [HALF_LOST]);
  await patchbench(["aider", ...switches, ...ONE_MESSAGE, "--encoding", "latin-1", "--line-endings", "crlf"], options);
  expect(readFileSync(join(repo, "src/cart.js"), "latin1")).toBe(`// Größe\n${SOLVED}`.replaceAll("\n", "\r\n"));
});

test("a draft in the reasoning is not applied, and a reasoning tag inside an edit is kept", async () => {
  const tagged = '    sum += item.price; // Never "<think>this</think>".';
  const reply = `<think>\n${block(LABEL)}</think>\n${block([QUANTITY[0], tagged])}`;
  const { switches, options, read } = await ownProject({ "src/cart.js": CART }, [reply]);
  const settings = folderWith({ "settings.yml": "- name: openai/scripted\n  reasoning_tag: think\n" });
  await patchbench(
    ["aider", ...switches, ...ONE_MESSAGE, "--model-settings-file", join(settings, "settings.yml")],
    options,
  );
  expect(read("src/cart.js")).toBe(changed([QUANTITY[0], tagged]));
});

test("a file that the user saves while the model writes is not repaired", async () => {
  const mine = changed([QUANTITY[0], "    sum += item.prices;"]);
  const saveAndReply = (): string => {
    writeFileSync(join(repo, "src/cart.js"), mine);
    return block([`  for (const item of items) {\n${QUANTITY[0]}`, `  for (const item of items) {\n${QUANTITY[1]}`]);
  };
  const { repo, switches, options, asked, read } = await ownProject({ "src/cart.js": CART }, [saveAndReply]);
  await patchbench(["aider", ...switches, ...ONE_MESSAGE], options);
  expect([read("src/cart.js"), asked[1]]).toEqual([mine, expect.stringContaining("failed to match")]);
});
