/** Times patchbench and Aider's benchmark script on the same exercises and replies. peer.ts runs this in a container. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { initRepo } from "../../src/exec/git-repo.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { treeText } from "../../src/schema/tree.js";
import { AIDER_ENV } from "../../src/tools/aider/process/surroundings.js";
import { measurePatchbench, secondsNow } from "./command.js";
import { floorOf } from "./floor.js";
import { MODEL, type RightReply, serveReplies, timeRun } from "./timed-run.js";

const THREADS = "2";
const [folder = "", python = ""] = process.argv.slice(2);
const suite = join(folder, "imported/python");

await measurePatchbench(
  ["scenarios", "import", "polyglot", "polyglot", "--language", "python", "--out", "imported"],
  folder,
);
const replies = await referenceReplies();
const ours = await timeRun({ args: [suite, "--arm", "aider:whole", "-j", THREADS], replies, trials: replies.length });
const ourSeconds = ours.ended - ours.started;
const theirSeconds = await timeScript();
const floor = await floorOf(ours);
console.log(
  JSON.stringify({
    ratio: theirSeconds / ourSeconds,
    detail: `${replies.length} exercises in ${ourSeconds.toFixed(1)} and ${theirSeconds.toFixed(1)} s`,
    floor: `${((theirSeconds * floor.trialsPerSecond) / replies.length).toFixed(1)}, from ${floor.text}`,
  }),
);

/** Each exercise's reference as a whole file. Both sides show the model the file's name above a fence. */
async function referenceReplies(): Promise<RightReply[]> {
  const blobs = memoryBlobs();
  const scenarios = await Promise.all(findScenarios([suite]).map((location) => loadScenario(location, blobs)));
  return scenarios.map(({ reference }) => {
    const [path, code] = Object.entries(treeText(reference, blobs))[0] ?? [];
    const sign = `\n${path}\n\`\`\``;
    const text = (number: number, prompt: string): string => {
      // Aider takes a longer fence where a file in the chat holds one of three backticks.
      const fence = prompt.includes(`${sign}\``) ? "````" : "```";
      return `${path}\n${fence}\n${code}\n# Reply ${number}.\n${fence}\n`;
    };
    return { sign, text };
  });
}

/** The seconds that Aider's script takes. It must pass every exercise at the first try, as patchbench did. */
async function timeScript(): Promise<number> {
  const home = join(folder, "home");
  const results = join(folder, "results");
  mkdirSync(results);
  // Aider downloads a price list unless it has a fresh one.
  const prices = join(home, ".aider/caches/model_prices_and_context_window.json");
  mkdirSync(dirname(prices), { recursive: true });
  writeFileSync(prices, JSON.stringify({ [MODEL]: { max_input_tokens: 32_768, mode: "chat" } }));
  // The script notes the commit that it is run from.
  const cwd = join(folder, "benchmark");
  await (await initRepo(cwd)).raw(["commit", "--allow-empty", "--message", "Start"]);

  const server = await serveReplies(replies);
  const env = {
    ...AIDER_ENV,
    ...server.env,
    HOME: home,
    TMPDIR: folder,
    PATH: `${dirname(python)}:/usr/bin:/bin`,
    AIDER_BENCHMARK_DIR: results,
    AIDER_DOCKER: "1",
  };
  const flags = ["--model", MODEL, "--edit-format", "whole", "--threads", THREADS, "--tries", "1"];
  const args = ["benchmark.py", "race", ...flags, "--exercises-dir", join(folder, "polyglot")];
  const started = secondsNow();
  await execa(python, args, { cwd, env, extendEnv: false, stdin: "ignore" }).finally(() => server.close());
  const seconds = secondsNow() - started;

  const outcomes = globSync("**/.aider.results.json", { cwd: results, dot: true, absolute: true });
  const passed = outcomes.filter((path) => JSON.parse(readFileSync(path, "utf8")).tests_outcomes?.[0] === true);
  if (passed.length !== replies.length || outcomes.length !== replies.length) {
    throw new Error(`Aider's script passed ${passed.length} of ${outcomes.length}, and patchbench ${replies.length}.`);
  }
  return seconds;
}
