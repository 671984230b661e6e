import { describe, expect, test } from "vitest";
import { AIDER_FORMATS } from "../../src/schema/job.js";
import {
  block,
  CART_FILES,
  cartProject,
  changed,
  LABEL,
  listing,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  SOLVED,
  WRONG_QUANTITY,
} from "../support/cart.js";
import { openTrialRunner } from "../support/trial-runner.js";

const { jobFor, play } = await openTrialRunner({ sandbox: "off" });
const WRONG = { "aider:diff": block(WRONG_QUANTITY) + block(LABEL), raw: listing(changed(WRONG_QUANTITY, LABEL)) };
const MENDED = { "aider:diff": block([WRONG_QUANTITY[1], QUANTITY[1]]), raw: listing(SOLVED) };
const ARMS = ["aider:diff", "raw"] as const;

test("the test loop shows Aider the visible tests, and the hidden ones give the score", async () => {
  const project = cartProject({
    "scenario.yaml": `${CART_FILES["scenario.yaml"]}  visible: node seen.mjs\n`,
    "repo/seen.mjs":
      'import { subtotal } from "./src/cart.js";\nconst sum = subtotal([{ price: 5, quantity: 2 }]);\nconsole.log("the sum is", sum);\nprocess.exit(sum === 10 ? 0 : 1);\n',
  });
  const job = await jobFor(project, "aider:diff", { testLoop: true });
  const trial = await play(job, [WRONG["aider:diff"], MENDED["aider:diff"]]);
  expect(trial.prompts).toHaveLength(2);
  expect(trial.prompts[1]).toContain("the sum is 7");
  expect([trial.verdict, trial.firstVerdict]).toEqual(["pass", "logic"]);
  const halfDone = await play(job, [block(QUANTITY)]);
  expect([halfDone.verdict, halfDone.prompts.length]).toEqual(["logic", 1]);
});

describe.each(ARMS)("%s", (arm) => {
  test("a further try starts again with the failures, and only after a failure", async () => {
    const job = await jobFor(cartProject(), arm, { tries: 3 });
    const trial = await play(job, [WRONG[arm], MENDED[arm]]);
    expect(trial.recording.rounds.map((round) => round.try)).toEqual([1, 2]);
    expect(trial.prompts[1]).toContain("FAILED [happy] counts quantities");
    expect(trial.prompts[1]).toContain(WRONG_QUANTITY[1]);
    expect([trial.verdict, trial.firstVerdict]).toEqual(["pass", "logic"]);
  });

  const steps = `prompts:
  planned:
    steps:
      - message: Write the plan.
        edit: PLAN.md
        planning: true
        check: { command: "grep -q multiply PLAN.md && echo plan accepted || { echo say how; exit 1; }", retries: 1 }
      - message: "{task} The check said: {output}"
`;
  const plan = (text: string) => (arm === "raw" ? listing(`${text}\n`, "PLAN.md") : block(["", text], "PLAN.md"));

  test("a step's check goes back a bounded number of times, and later steps see what it wrote", async () => {
    const job = await jobFor(cartProject({}, { "shop/suite.yaml": steps }), arm);
    const right = arm === "raw" ? listing(SOLVED) : RIGHT_BLOCKS;
    const trial = await play(job, [plan("Do it."), plan("We multiply."), right]);
    expect(trial.recording.rounds.map(({ step }) => step)).toEqual([1, 1, 2]);
    expect(trial.prompts[1]).toContain("say how");
    for (const text of ["We multiply.", "The check said: plan accepted"]) expect(trial.prompts[2]).toContain(text);
    expect([trial.verdict, trial.firstVerdict, trial.firstRounds]).toEqual(["pass", "pass", 3]);

    const stubborn = await play(job, [plan("Do it."), plan("Just do it."), WRONG[arm]]);
    expect(stubborn.recording.rounds.map(({ step }) => step)).toEqual([1, 1, 2]);
    expect(stubborn.firstVerdict).toBe("logic");
    expect(trial.recording.failedChecks).toBeUndefined();
    expect(stubborn.recording.failedChecks).toEqual([{ step: 1, output: expect.stringContaining("say how") }]);
  });
});

test("an edit that is lost in a planning step is reported", async () => {
  const suite =
    "prompts:\n  planned:\n    steps:\n      - { message: Tidy up., planning: true }\n      - { message: '{task}' }\n";
  const job = await jobFor(cartProject({}, { "shop/suite.yaml": suite }));
  const trial = await play(job, [
    block(missing(["  let sum = 0;", "  let sum = 0; // cents"])),
    "Never mind.",
    RIGHT_BLOCKS,
  ]);
  expect([trial.verdict, trial.firstVerdict, trial.effects]).toEqual(["pass", "pass", ["rejected", "none", "exact"]]);
});

test("changes out of scope are reported by definition", async () => {
  const scopes = "outOfScope: [src/cart.js#total, src/cart.js#label, src/tax.js]\n";
  const job = await jobFor(cartProject({ "scenario.yaml": CART_FILES["scenario.yaml"] + scopes }));
  expect((await play(job, [RIGHT_BLOCKS])).outOfScope).toEqual(["src/cart.js#label"]);
});

test("a task that starts like one of Aider's commands is only a message", async () => {
  const job = await jobFor(
    cartProject({ "scenario.yaml": CART_FILES["scenario.yaml"].replace(/task: .*/, 'task: "!touch made-by-shell"') }),
  );
  const trial = await play(job, [RIGHT_BLOCKS]);
  expect(trial.prompts[0]).toContain("!touch made-by-shell");
  expect(Object.keys(trial.final)).toEqual(["src/cart.js"]);
});

test.each(AIDER_FORMATS.filter((format) => format !== "auto" && format !== "architect"))(
  "the arm aider:%s runs that format",
  async (format) => {
    const { recording } = await play(await jobFor(cartProject(), `aider:${format}`), []);
    expect([recording.error, recording.rounds[0].format]).toEqual([undefined, format]);
  },
);

test("a format that the user's settings choose is recorded, and one that patchbench does not know is an error", async () => {
  const job = await jobFor(cartProject(), "aider:auto");
  const patch = await play({ ...job, arm: { ...job.arm, config: { "edit-format": "patch" } } }, []);
  expect(patch.recording.rounds[0].format).toBe("patch");
  const modelSettings = [{ name: job.model.id, edit_format: "ask" }];
  const asking = await play({ ...job, arm: { ...job.arm, modelSettings } }, []);
  expect([asking.verdict, asking.prompts]).toEqual(["error", []]);
});
