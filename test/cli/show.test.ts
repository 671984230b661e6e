import { join } from "node:path";
import { expect, test } from "vitest";
import { syntheticRun } from "../analysis/synthetic.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const cwd = folderWith();
const results = [
  { verdict: "pass", first: "format" },
  { verdict: "logic", text: "\u001b[2J" },
  { verdict: "error" },
] as const;
syntheticRun({ folder: join(cwd, "results/night"), scenarios: 3, result: ({ scenario }) => results[scenario] });

test("a trial is shown round by round, with the diagnosis, the diffs and the replay command", async () => {
  const { stdout } = await patchbench(["show", "night", "demo/s0"], { cwd });
  const inOrder = [
    "It passed on a retry, but its right code was first lost in round 1",
    "src/money.js, block 1 of 1: no match (unicode). Nearest text, line 2:",
    "Round 1 of 2: rejected",
    "The reply meant:",
    "The extracted code passes 4 of 4 checks: the code was right, the edit was lost.",
    "Round 2 of 2: exact",
    '+  const prefix = "R$ "; // pass',
    `${join("results", "night")} demo/s0/openai/m/aider:diff/spec/1`,
  ];
  const places = inOrder.map((text) => stdout.indexOf(text));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(stdout).toMatch(/patchbench replay \//);
  expect(stdout).not.toContain("Answer with edits.");
});

test("--full adds the request, and no escape sequence is obeyed", async () => {
  const { stdout } = await patchbench(["show", "demo/s1", "--full"], { cwd });
  expect(stdout).toMatch(/Answer with edits\..*Failed checks:\n {2}uses a plain space\n {6}got U\+00A0␛\[2J/s);
  expect(stdout).not.toContain("\u001b");
});

test("the JSON holds the text of each reply and block", async () => {
  const { rounds } = await patchbenchJson(["show", "night", "demo/s0"], { cwd });
  expect(rounds[0]).toMatchObject({
    written: "",
    reply: expect.stringContaining("SEARCH"),
    blocks: [{ search: expect.stringContaining('"R$ "'), nearest: { line: 2 } }],
  });
});

test("a trial with no reply shows its error, and an unclear id is refused", async () => {
  expect((await patchbench(["show", "night", "demo/s2"], { cwd })).stdout).toContain(
    "endpoint: The server answered 500.",
  );
  expect(await patchbench(["show", "night", "demo"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("starts 3 trials"),
  });
});
