import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { UNCONFINED } from "../../../src/exec/sandbox/sandbox.js";
import { blobText } from "../../../src/schema/blobs.js";
import { promptOf } from "../../../src/schema/scenario.js";
import { findAider } from "../../../src/tools/aider/install.js";
import { AiderPool } from "../../../src/tools/aider/process/pool.js";
import { folderWith } from "../../support/folders.js";
import { openTrialRunner, type Scripted } from "../../support/trial-runner.js";

type Side = Awaited<ReturnType<typeof openTrialRunner>>;

const EDIT_CASES = JSON.parse(readFileSync(packagePath("test/edit/fixtures/edit-cases.json"), "utf8"));
const warm = await openTrialRunner();
const cold = await openTrialRunner({ cold: true });

test.each(readdirSync(packagePath("repos")))(
  "warm and cold Aider send and write the same on %s",
  async (repository) => {
    const name = readdirSync(packagePath("scenarios/edits")).find((each) => each.startsWith(`${repository}-`)) ?? "";
    const folder = packagePath("scenarios/edits", name);
    const job = await warm.jobFor(folder);
    const [path = ""] = promptOf(warm.runner.tools(job.scenario.blob).scenario, job.prompt).steps[0]?.edit ?? [];
    const isPython = path.endsWith(".py");
    const broken = isPython ? "def added_by_reply():\n    return never_defined" : "function addedByReply( {";
    const mended = isPython ? "def added_by_reply():\n    return 1" : "function addedByReply() {}";
    // A failed block brings a second map, of changed files. Then the linter has something to say, and at last nothing.
    const replies = [
      edit(path, "", `${isPython ? "#" : "//"} A note.`) + edit(path, "this line is nowhere", "nor this"),
      edit(path, "", broken),
      edit(path, broken, mended),
    ];
    const { requests } = await expectSameTrials(folder, replies);
    expect(requests[0]).toContain("Here are summaries of some files");
    // Aider does not lint TypeScript.
    expect(requests.at(-1)?.includes("Fix any errors below")).toBe(!path.endsWith(".ts"));
  },
);

test("they are the same where Aider has things to say about the files that it maps", async () => {
  const modules = Array.from({ length: 120 }, (_, index) => [
    `lib/step${index}.py`,
    `def step_${index}():\n    return step_${index + 1}()\n`,
  ]);
  const files = {
    ...Object.fromEntries(modules),
    "main.py": "step_0()\n",
    "latin.py": Buffer.from("# caf\xe9\n", "latin1"),
  };
  const folder = scenarioOf({ files, edit: ["main.py"], meant: [] });
  const replies = [
    "I need to see step7.py first.",
    edit("lib/step7.py", "    return step_8()", "    return step_99()"),
  ];
  const { final } = await expectSameTrials(folder, replies);
  expect(Object.keys(final)).toEqual(["lib/step7.py"]);
});

test("a warm Aider that has mapped a repository maps it anew when a file outside the chat differs", async () => {
  const promptWith = async (name: string) => {
    const files = { "main.py": "first_name()\nother_name()\n", "lib.py": `def ${name}():\n    pass\n` };
    return (await outcomeOn(warm, scenarioOf({ files, edit: ["main.py"], meant: [] }), ["No."])).requests[0];
  };
  expect(await promptWith("first_name")).toContain("def first_name");
  expect(await promptWith("other_name")).toContain("def other_name");
});

// A cold trial takes seconds, so only some of the cases have one.
test.each(EDIT_CASES.filter((_, index: number) => index % 10 === 0))("they are the same on $id", async (each) => {
  await expectSameTrials(scenarioOf(each), [{ text: each.reply, finish: each.finish }]);
});

test("no edit case with one meaning is blamed on the model's logic, and none is an error", async () => {
  for (const each of EDIT_CASES) {
    const { verdict } = await outcomeOn(warm, scenarioOf(each), [{ text: each.reply, finish: each.finish }]);
    const isRight = each.meant?.length === 1 && Object.keys(each.meant[0] ?? {}).length > 0;
    expect(verdict, each.id).toMatch(isRight ? /^(pass|format)$/ : /^(?!error)/);
  }
  expect(warm.warnings).toEqual([]);
});

test("where Aider cannot be kept loaded, that is said once, and its launcher starts cold", async () => {
  const aider = await findAider();
  const wrapper = `#!/bin/sh\ncase "$2" in warm) echo "ImportError: no fork today" >&2; exit 1;; esac\nexec "${aider.python}" "$@"\n`;
  const python = join(folderWith({ python: wrapper }), "python");
  chmodSync(python, 0o755);
  const warnings: string[] = [];
  const pool = new AiderPool({ ...aider, python }, UNCONFINED, true, (text) => warnings.push(text));
  onTestFinished(() => pool.close());
  const alive = await Promise.all([1, 2].map(() => pool.use(async (launcher) => launcher.alive)));
  expect([alive, warnings]).toEqual([[true, true], [expect.stringMatching(/no fork today.*as with --cold/)]]);
});

/**
 * The first warm trial stops after one reply, so the next finds its first map remembered and has to make the later
 * ones. The last finds everything remembered.
 */
async function expectSameTrials(folder: string, replies: Scripted[]) {
  const expected = await outcomeOn(cold, folder, replies);
  expect((await outcomeOn(warm, folder, ["No."])).requests[0]).toBe(expected.requests[0]);
  expect(await outcomeOn(warm, folder, replies)).toEqual(expected);
  expect(await outcomeOn(warm, folder, replies)).toEqual(expected);
  return expected;
}

async function outcomeOn({ jobFor, play, blobs }: Side, folder: string, replies: Scripted[]) {
  const { verdict, final, recording } = await play(await jobFor(folder), replies);
  const { rounds } = recording;
  // Midnight may pass between two trials.
  const requests = rounds.flatMap(({ exchanges }) =>
    exchanges.map(({ request }) => blobText(blobs, request).replace(/Current date: [\d-]+/g, "")),
  );
  const said = rounds.map(({ aider }) => aider && { ...aider, output: blobText(blobs, aider.output) });
  return { verdict, final, requests, said, files: rounds.map(({ after }) => after) };
}

function edit(path: string, search: string, replace: string): string {
  return `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search && `${search}\n`}=======\n${replace}\n>>>>>>> REPLACE\n\`\`\`\n`;
}

/** A scenario that passes when the files are as the reply meant them. */
function scenarioOf({ files, edit, read = {}, meant }) {
  const wanted = Object.entries(meant?.[0] ?? {});
  const solved = wanted.length > 0 ? wanted : [["solved", "never"]];
  const command = solved.map(([path]) => `cmp "${path}" "expected/${path}"`).join(" && ");
  const under = (folder: string, entries) => entries.map(([path, text]) => [`suite/case/${folder}/${path}`, text]);
  return folderWith({
    "suite/case/scenario.yaml": JSON.stringify({
      repo: "./repo",
      task: "Change it.",
      edit,
      read: Object.keys(read),
      prompts: { bare: { read: [] } },
      test: { command, report: "exit-code" },
    }),
    ...Object.fromEntries([
      ...under("repo", Object.entries({ ...files, ...read })),
      ...under("reference", solved),
      ...under("tests/expected", solved),
    ]),
  });
}
