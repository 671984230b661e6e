import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { EndpointError, NoMoreReplies } from "../../src/model/types.js";
import { stockModel } from "../../src/plan/plan.js";
import { exportRound } from "../../src/replay/export.js";
import { keepRepository } from "../../src/replay/keep.js";
import { replayTrial } from "../../src/replay/replay-trial.js";
import type { Swap } from "../../src/replay/replies.js";
import type { Job } from "../../src/schema/job.js";
import type { Trial } from "../../src/schema/scoring.js";
import { findAider } from "../../src/tools/aider/install.js";
import {
  block,
  CART,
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
import { folderWith } from "../support/folders.js";
import { storedText } from "../support/run-folder.js";
import { openTrialRunner, type Scripted } from "../support/trial-runner.js";

const { runner, jobFor, play } = await openTrialRunner();
const cart = await jobFor(cartProject());
const HALF_LOST = block(missing(QUANTITY)) + block(LABEL);

async function recorded(job: Job, replies: Scripted[]): Promise<Trial> {
  const { recording, prompts: _, final: __, effects: ___, ...scoring } = await play(job, replies);
  return { recording, scoring };
}

async function again(trial: Trial, swap?: Swap, job = trial.recording.job) {
  return (await replayTrial(trial, job, runner, swap)).comparison;
}

function withArgs(job: Job, args: string[]): Job {
  return { ...job, arm: { ...job.arm, args } as Job["arm"] };
}

describe("a replay", () => {
  test("reproduces a lost edit, also where Aider no longer streams", async () => {
    const trial = await recorded({ ...cart, model: stockModel("ollama_chat/scripted") }, [HALF_LOST]);
    const same = { reproduced: true, verdict: "format", differences: [], orderDependent: false };
    expect(await again(trial)).toMatchObject(same);
    expect(await again(trial, undefined, withArgs(trial.recording.job, ["--no-stream"]))).toMatchObject(same);
  });

  test("judges the files as they stand when Aider asks for a reply that was never given", async () => {
    const result = await again(await recorded(cart, [RIGHT_BLOCKS]), { index: 0, text: HALF_LOST });
    expect(result).toMatchObject({ reproduced: false, verdict: "format", missingReplies: [{ try: 1, step: 1 }] });
    expect(result.rounds).toEqual([{ round: 1, effect: "partial", differing: ["src/cart.js"] }]);
    expect(result.differences.join(" ")).toContain("Aider asked for more replies than were recorded");
  });

  test("gives each step its own replies, whether an earlier step needs fewer or more", async () => {
    const suite = "prompts:\n  two:\n    steps:\n      - message: First the sum.\n      - message: Now the label.\n";
    const job = await jobFor(cartProject({}, { "shop/suite.yaml": suite }));
    const trial = await recorded(job, [block(missing(QUANTITY)), block(QUANTITY), block(LABEL)]);
    const fewer = await again(trial, { index: 0, text: block(QUANTITY) });
    expect(fewer).toMatchObject({ verdict: "pass", unusedReplies: [2], missingReplies: [] });
    const more = await again(trial, { index: 1, text: block(missing(QUANTITY)) });
    expect(more).toMatchObject({ verdict: "format", unusedReplies: [], missingReplies: [{ try: 1, step: 1 }] });
    expect(more.rounds.map(({ effect }) => effect)).toEqual(["rejected", "rejected", "exact"]);
  });

  test("takes further tries as the recording did", async () => {
    const job = await jobFor(cartProject(), "raw", { tries: 2 });
    const trial = await recorded(job, [listing(changed(WRONG_QUANTITY, LABEL)), listing(SOLVED)]);
    expect(await again(trial)).toMatchObject({ reproduced: true, verdict: "pass" });
    expect(await again(trial, { index: 0, text: listing(SOLVED) })).toMatchObject({ unusedReplies: [2] });
  });

  test("ends in the recorded error, unless it never needs the reply that failed", async () => {
    const trial = await recorded(cart, [HALF_LOST, new EndpointError("The server is down.", true)]);
    expect(await again(trial)).toMatchObject({ reproduced: true, verdict: "error", reason: "The server is down." });
    expect(await again(trial, { index: 0, text: RIGHT_BLOCKS })).toMatchObject({ verdict: "pass" });
  });

  test("continues a cut-off reply as far as the server did", async () => {
    const id = "anthropic/claude-scripted";
    const model = { ...stockModel(id), resolved: { id, prefill: true } };
    const job = await jobFor(cartProject(), "raw", { model });
    const start = { text: listing(SOLVED).slice(0, 40), finish: "length" as const };
    const continued = await recorded(job, [start, listing(SOLVED).slice(start.text.trimEnd().length)]);
    expect(await again(continued)).toMatchObject({ reproduced: true, verdict: "pass" });
    const refused = await recorded(job, [start, new NoMoreReplies()]);
    expect(await again(refused)).toMatchObject({ reproduced: true, verdict: "truncated" });
  });

  test("says that Aider's order of files decides a trial, where the path was not fixed", async () => {
    const twin = "export const limit = 1;\n";
    const scenario = CART_FILES["scenario.yaml"].replace("[src/cart.js]", "[src/cart.js, a.js, b.js]");
    const job = await jobFor(cartProject({ "scenario.yaml": scenario, "repo/a.js": twin, "repo/b.js": twin }));
    const raise: [string, string] = [twin.trim(), "export const limit = 2;"];
    const unfixed = (trial: Trial): Trial => ({ ...trial, recording: { ...trial.recording, sandboxed: false } });
    const astray = await recorded(job, [block(raise)]);
    expect(await again(astray)).toMatchObject({ reproduced: true, orderDependent: false });
    expect((await again(unfixed(astray))).orderDependent).toBe(true);
    expect((await again(unfixed(astray), { index: 0, text: block(raise, "a.js") })).orderDependent).toBe(false);
  });
});

test("a kept repository has a commit per round, and the lost edit on a branch", async () => {
  const trial = await recorded(cart, [`--amend $(touch owned)\0\n\n${HALF_LOST}`]);
  const folder = folderWith();
  await keepRepository(folder, trial, runner.tools(cart.scenario.blob));
  const git = async (...args: string[]) => (await execa("git", args, { cwd: folder })).stdout;
  expect(await git("log", "--format=%s")).toBe("Round 2: none\nRound 1: partial\nStart");
  expect(await git("log", "-1", "--format=%b", "main~")).toMatch(/\$\(touch owned\).*did not conform/s);
  expect(await git("status", "--porcelain")).toBe("");
  expect(readFileSync(join(folder, "src/cart.js"), "utf8")).toBe(changed(LABEL));
  expect(`${await git("show", "extracted:src/cart.js")}\n`).toBe(SOLVED);
});

describe("an export", async () => {
  const aider = await findAider();
  const exported = (trial: Trial, index: number): string => {
    const folder = folderWith();
    exportRound(folder, trial, index, aider.version, runner.tools(trial.recording.job.scenario.blob));
    return folder;
  };
  const reproduce = (cwd: string) =>
    execa("python3", ["reproduce.py", join(aider.python, "../aider")], { cwd, reject: false });

  test("plays an editor's round with Aider alone, and holds no private path or needless file", async () => {
    const model = stockModel("openai//home/someone/models/small.gguf");
    const job = withArgs(await jobFor(cartProject(), "aider:architect", { model }), [
      "--editor-edit-format=editor-diff",
      "--lint-cmd=python: /home/someone/bin/lint",
    ]);
    const reply = { text: HALF_LOST, servedModel: "/home/someone/models/small.gguf" };
    const folder = exported(await recorded(job, ["Count quantities.", reply]), 1);
    expect(storedText(folder)).not.toMatch(/someone|return 0\.2|\/tmp\//);
    expect(readFileSync(join(folder, "files/src/cart.js"), "utf8")).toBe(CART);
    const { exitCode, stdout } = await reproduce(folder);
    expect(stdout).toMatch(/What Aider wrote.*\+.*1 item.*what the reply meant.*\+.*quantity.*Reproduced/s);
    expect(exitCode).toBe(0);
  });

  test("keeps Aider from a path outside its folder that the reply names", async () => {
    const outside = join(folderWith(), "made.js");
    const reply = block(["", "1;"], `${"../".repeat(9)}${outside}`);
    const { stdout } = await reproduce(exported(await recorded(cart, [reply]), 0));
    expect(stdout).toContain("Unable to create");
    expect(existsSync(outside)).toBe(false);
  });

  test("refuses settings that a run would have refused", async () => {
    const trial = await recorded(cart, [RIGHT_BLOCKS]);
    const job = withArgs(cart, ["--load=commands.txt"]);
    expect(() => exported({ ...trial, recording: { ...trial.recording, job } }, 0)).toThrow("--load cannot be used");
  });
});
