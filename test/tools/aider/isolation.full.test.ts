import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cachePath } from "../../../src/base/package.js";
import { openRun } from "../../../src/store/open.js";
import { textSource } from "../../../src/trial/text-source.js";
import { block, cartProject, LABEL, missing, QUANTITY, RIGHT_BLOCKS } from "../../support/cart.js";
import { MAIN } from "../../support/cli.js";
import { folderWith } from "../../support/folders.js";
import { DUMMY_KEY } from "../../support/model-server.js";
import { descendantsOf } from "../../support/processes.js";
import { storedText } from "../../support/run-folder.js";
import { serve } from "../../support/serve.js";
import { openTrialRunner } from "../../support/trial-runner.js";
import { isolationCases } from "./isolation-cases.js";

const project = cartProject();
const confined = await openTrialRunner();
const { runner, jobFor } = confined;

isolationCases(confined);

test("a launcher that is killed is started again, and its trial goes on from the replies that it had", async () => {
  const asked: number[] = [];
  const source = textSource(({ round }) => {
    asked.push(round);
    if (asked.length !== 2) return round === 0 ? block(missing(QUANTITY)) + block(missing(LABEL)) : RIGHT_BLOCKS;
    const launchers = descendantsOf(process.pid).filter(({ command }) => command.includes("launcher.py warm"));
    process.kill(launchers[0].pid, "SIGKILL");
    return RIGHT_BLOCKS;
  });
  const scoring = await runner.score(await runner.record(await jobFor(project), source));
  expect([scoring.verdict, scoring.firstVerdict, asked]).toEqual(["pass", "format", [0, 1]]);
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
  // The listener of the sandbox's proof, the one relay inside the sandbox, and the server that patchbench asks.
  expect(
    [...new Set(addresses)].map((address) => (`http://${address}` === url ? "server" : address.split(":")[0])).sort(),
  ).toEqual(["127.0.0.1", "127.0.0.1", "server"]);
  expect(calls).not.toContain(DUMMY_KEY);
});
