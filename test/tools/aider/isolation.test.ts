import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { cachePath } from "../../../src/base/package.js";
import { findProgram } from "../../../src/exec/sandbox/programs.js";
import { openRun } from "../../../src/store/open.js";
import { privateFolder } from "../../../src/tools/aider/install.js";
import { textSource } from "../../../src/trial/text-source.js";
import { block, CART_FILES, cartProject, LABEL, missing, QUANTITY, RIGHT_BLOCKS, SOLVED } from "../../support/cart.js";
import { MAIN, patchbench } from "../../support/cli.js";
import { folderWith } from "../../support/folders.js";
import { DUMMY_KEY } from "../../support/model-server.js";
import { descendantsOf } from "../../support/processes.js";
import { storedText } from "../../support/run-folder.js";
import { serve } from "../../support/serve.js";
import { openTrialRunner } from "../../support/trial-runner.js";

const project = cartProject();
const SPEC_EDIT = block(["# Cart", "# Anything goes"], "spec.md");

describe.each(["required", "off"] as const)("with --sandbox %s", async (sandbox) => {
  const { bench, jobFor, play } = await openTrialRunner({ sandbox });

  test("an edit to the spec is recorded and not applied, and the rest of the reply lands", async () => {
    const trial = await play(await jobFor(project), [SPEC_EDIT + RIGHT_BLOCKS]);
    expect([trial.verdict, trial.final]).toEqual(["pass", { "src/cart.js": SOLVED }]);
    expect(trial.rounds[0].blocks[0]).toMatchObject({ path: "spec.md", causes: ["protected-path"], landed: false });
  });

  test("a reply cannot make a file outside the trial", async () => {
    const outside = folderWith();
    // Aider itself refuses the first, and would create the second.
    for (const path of [join(outside, "made.txt"), `${"../".repeat(9)}${outside}/too.txt`]) {
      const trial = await play(await jobFor(project), [block(["", "text"], path)]);
      expect([readdirSync(outside), trial.recording.error, trial.final]).toEqual([[], undefined, {}]);
    }
  });

  test("a trial finds nothing of the one before", async () => {
    const job = await jobFor(project);
    const first = await play(job, [block(["", "export const left = 1;"], "src/left.js") + RIGHT_BLOCKS]);
    const second = await play(job, ["No."]);
    expect([Object.keys(first.final).sort(), second.final]).toEqual([["src/cart.js", "src/left.js"], {}]);
    expect(second.prompts[0]).toBe(first.prompts[0]);
  });

  test("a launcher that is killed is started again, and its trial goes on from the replies that it had", async () => {
    const asked: number[] = [];
    const source = textSource(({ round }) => {
      asked.push(round);
      if (asked.length !== 2) return round === 0 ? block(missing(QUANTITY)) + block(missing(LABEL)) : RIGHT_BLOCKS;
      const launchers = descendantsOf(process.pid).filter(
        ({ command }) =>
          /launcher\.py warm/.test(command) && command.includes("/run/patchbench") === (sandbox === "required"),
      );
      process.kill(launchers[0].pid, "SIGKILL");
      return RIGHT_BLOCKS;
    });
    const scoring = await bench.score(await bench.record(await jobFor(project), source));
    expect([scoring.verdict, scoring.firstVerdict, asked]).toEqual(["pass", "format", [0, 1]]);
  });
});

test("the user's settings change nothing, nothing of theirs is changed, and Aider connects only to the proxy", async () => {
  const { env, requests, url } = await serve();
  const settings = {
    ".aider.conf.yml": "chat-language: Klingon\n",
    ".env": "AIDER_CHAT_LANGUAGE=Klingon\nSECRET=from-the-repository\n",
  };
  const home = folderWith({
    ...settings,
    ".gitconfig": "[core]\n\tautocrlf = true\n[commit]\n\tgpgsign = true\n[gpg]\n\tprogram = false\n",
  });
  const cwd = cartProject(
    Object.fromEntries(Object.entries(settings).map(([name, text]) => [`repo/${name}`, text])),
    settings,
  );
  const before = [storedText(home), storedText(join(cwd, "shop"))];
  const trace = join(folderWith(), "trace");
  const hostile = {
    HOME: home,
    PATCHBENCH_CACHE: cachePath(),
    AIDER_CHAT_LANGUAGE: "Klingon",
    AIDER_DRY_RUN: "true",
    GIT_DIR: home,
    GIT_AUTHOR_NAME: "",
  };
  const run = [
    MAIN,
    "run",
    "shop",
    "-m",
    "openrouter/maker/llama-3-unknown,ollama_chat/m,anthropic/m",
    "--arm",
    "aider:diff",
    "--out",
    "out",
  ];
  await execa(
    "strace",
    ["-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,execve", "-s", "4000", "-o", trace, process.execPath, ...run],
    { cwd, env: { ...env, ...hostile } },
  );

  expect(openRun(join(cwd, "out")).trials.map(({ scoring }) => scoring.verdict)).toEqual(["pass", "pass", "pass"]);
  expect(requests.map(({ body }) => body.toString()).join() + storedText(join(cwd, "out"))).not.toMatch(
    /Klingon|from-the-repository/,
  );
  expect([storedText(home), storedText(join(cwd, "shop"))]).toEqual(before);
  const calls = readFileSync(trace, "utf8");
  const addresses = [...calls.matchAll(/sin6?_port=htons\((\d+)\).*?"([^"]+)"/g)].map(
    ([, port, host]) => `${host}:${port}`,
  );
  // The server that patchbench asks, and the one relay inside the sandbox.
  expect(
    [...new Set(addresses)].map((address) => (`http://${address}` === url ? "server" : address.split(":")[0])).sort(),
  ).toEqual(["127.0.0.1", "server"]);
  expect(calls).not.toContain(DUMMY_KEY);
});

test("without bubblewrap a run warns once and records it, and --sandbox required refuses", async () => {
  const bin = folderWith();
  for (const name of ["git", "sh", "node"]) symlinkSync(findProgram(name) ?? name, join(bin, name));
  const options = { cwd: cartProject(), env: { PATH: bin } };
  const args = [
    "run",
    "shop",
    "-m",
    "scripted/careful",
    "--aider",
    join(privateFolder(), "bin/aider"),
    "--out",
    "out",
    "-j",
    "1",
  ];
  const refused = await patchbench([...args, "--sandbox", "required"], options);
  expect([refused.exitCode, existsSync(join(options.cwd, "out"))]).toEqual([2, false]);
  const { stderr } = await patchbench(args, options);
  expect(stderr.match(/warning: No sandbox: bubblewrap \(bwrap\) is not installed/g)).toHaveLength(1);
  const { manifest, trials, folder } = openRun(join(options.cwd, "out"));
  expect([
    manifest.sandboxed,
    ...trials.map(({ recording, scoring }) => [recording.sandboxed, scoring.verdict]),
  ]).toEqual([false, [false, "pass"], [false, "pass"]]);
  expect(storedText(folder)).not.toMatch(new RegExp(`patchbench-\\d+-|${cachePath()}`));
  expect(readFileSync(join(options.cwd, "shop/cart/spec.md"), "utf8")).toBe(CART_FILES["spec.md"]);
});
