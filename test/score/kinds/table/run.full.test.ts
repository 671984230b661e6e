import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { patchbenchJson } from "../../../support/cli.js";
import { folderWith } from "../../../support/folders.js";
import { startModelServer } from "../../../support/model-server.js";

const table = (folder) => readFileSync(packagePath("scenarios/tables/leap-year", folder, "cases.json"), "utf8");
const fenced = (text) => `\`\`\`json\n${text}\`\`\`\n`;
const block = (text) => `cases.json\n${fenced(`<<<<<<< SEARCH\n=======\n${text}>>>>>>> REPLACE\n`)}`;

const RIGHT = table("reference");
const WRONG = table("bugs/wrong-expectation");
const WITH_NAN = RIGHT.replace("[", '[{ "args": [NaN], "throws": "TypeError" },');

test("each prompt passes on the scripted model, through Aider and raw", async () => {
  const args = ["run", "tables/leap-year", "tables/late-fee", "-m", "scripted/careful", "--arm", "aider:diff,raw"];
  const { groups } = await patchbenchJson(args, { cwd: folderWith() });
  expect(groups.map(({ arm, prompt, verdicts }) => `${arm} ${prompt} ${verdicts.pass}`).sort()).toEqual([
    "aider:diff plain 2",
    "aider:diff skill 2",
    "raw plain 2",
    "raw skill 2",
  ]);
});

test.each([
  [
    "raw",
    {
      right: [RIGHT, "pass"],
      fence: [fenced(RIGHT), "format"],
      prose: [`Here are the cases:\n${RIGHT}That covers the spec.`, "format"],
      nan: [WITH_NAN, "format"],
      wrong: [WRONG, "logic"],
      weak: [table("bugs/happy-path-only"), "logic"],
      empty: ["[]", "logic"],
      "fenced-and-wrong": [fenced(WRONG), "both"],
      expression: [RIGHT.replace("2000", "400 * 5"), "undetermined"],
      refusal: ["I would rather not.", "no-edit"],
    },
  ],
  [
    "aider:diff",
    {
      nan: [block(WITH_NAN), "format"],
      "no-block": [fenced(RIGHT), "format"],
      wrong: [block(WRONG), "logic"],
      "no-block-and-wrong": [fenced(WRONG), "both"],
      expression: [block(RIGHT.replace("2000", "400 * 5")), "undetermined"],
      refusal: ["I would rather not.", "no-edit"],
    },
  ],
])("each kind of table gets its verdict in the arm %s", async (arm, answers) => {
  const server = await startModelServer((chat) => answers[chat.model][0]);
  onTestFinished(() => server.close());
  const models = Object.keys(answers).flatMap((name) => ["-m", `openai/${name}`]);
  const args = ["run", "tables/leap-year", "--prompt", "plain", "--arm", arm, ...models];
  const { trials } = await patchbenchJson(args, { cwd: folderWith(), env: server.env });
  expect(Object.fromEntries(trials.map(({ model, verdict }) => [model, verdict]))).toEqual(
    Object.fromEntries(Object.entries(answers).map(([name, [, verdict]]) => [`openai/${name}`, verdict])),
  );
});
