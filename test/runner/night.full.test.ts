import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { openRun } from "../../src/store/open.js";
import {
  block,
  CART_FILES,
  cartProject,
  LABEL,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  rightAnswer,
} from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { serve } from "../support/serve.js";

const RAW = ["run", "shop", "--arm", "raw", "--out", "out"];
const failing = (status: number) => (response: ServerResponse) => void response.writeHead(status).end('{"error":"no"}');
const verdictsOf = (report) => report.trials.map(({ verdict }) => verdict);

/** A server that notes the most requests that it had at once. It holds the first until `wanted` have come. */
async function crowded(wanted: number) {
  const seen = { now: 0, most: 0 };
  const server = await serve(async (chat) => {
    seen.most = Math.max(seen.most, ++seen.now);
    while (seen.most < wanted) await sleep(10);
    await sleep(60);
    seen.now -= 1;
    return rightAnswer(chat);
  });
  return { ...server, seen };
}

test("a local server gets one request at a time, and one model is finished before the next", async () => {
  const { env, requests, seen } = await crowded(1);
  await patchbenchJson([...RAW, "-m", "ollama_chat/a", "-m", "ollama_chat/b", "--samples", "3"], {
    cwd: cartProject(),
    env,
  });
  expect([seen.most, requests.map(({ chat }) => chat.model).join("")]).toEqual([1, "aaabbb"]);
});

test("-j and a model's concurrency limit the requests in flight", async () => {
  const args = [...RAW, "-m", "openai/m", "--samples", "9", "-j", "3"];
  const free = await crowded(3);
  const limited = await crowded(2);
  await patchbenchJson(args, { cwd: cartProject(), env: free.env });
  await patchbenchJson(args, {
    cwd: cartProject({}, { "patchbench.yaml": "models:\n  openai/m: { concurrency: 2 }\n" }),
    env: limited.env,
  });
  expect([free.seen.most, limited.seen.most]).toEqual([3, 2]);
});

test("with one of three endpoints down for part of the run, the others finish and it is caught up", async () => {
  const steady = await serve();
  let refused = 0;
  // It answers once, and is then down until the other server has had all its requests.
  const shaky = await serve((chat, { index }) => {
    if (index === 0 || (refused > 0 && steady.requests.length === 12)) return rightAnswer(chat);
    refused += 1;
    return failing(503);
  });
  const cwd = cartProject(
    {},
    { "patchbench.yaml": `models:\n  openai/shaky: { endpoint: "${shaky.url}/v1" }\n  openai/a:\n  openai/b:\n` },
  );
  const { exitCode, stderr } = await patchbench([...RAW, "--samples", "6"], { cwd, env: steady.env });
  expect(stderr).toMatch(/openai\/shaky is set aside/);
  expect([exitCode, verdictsOf(await patchbenchJson(["report", "out"], { cwd }))]).toEqual([0, Array(18).fill("pass")]);
  expect([steady.requests.length, shaky.requests.length]).toEqual([12, 6 + refused]);
});

/** Eight scenarios, of which the first five are hard. */
function projectWithHardScenarios(): string {
  const files = [1, 2, 3, 4, 5, 6, 7].flatMap((number) =>
    Object.entries(CART_FILES).map(([path, text]) => [
      `shop/a${number}/${path}`,
      path === "spec.md" && number <= 5 ? "This one is hard.\n" : text,
    ]),
  );
  return cartProject({}, Object.fromEntries(files));
}

const isHard = (chat) => chat.messages.some(({ content }) => content.includes("is hard"));

test.each([504, 500])("prompts on which the server gives a %i do not keep the others from running", async (status) => {
  const { env } = await serve((chat) => (isHard(chat) ? failing(status) : rightAnswer(chat)));
  const report = await patchbenchJson([...RAW, "-m", "openai/m"], { cwd: projectWithHardScenarios(), env }, 3);
  expect(verdictsOf(report)).toEqual([...Array(5).fill("error"), ...Array(3).fill("pass")]);
});

test("a resumed run takes the trials that ended in error last", async () => {
  let locked = true;
  const { env, requests } = await serve((chat) => (locked ? failing(401) : rightAnswer(chat)));
  const options = { cwd: projectWithHardScenarios(), env };
  await patchbenchJson([...RAW, "-m", "openai/m"], options, 3);
  locked = false;
  requests.length = 0;
  await patchbenchJson(["run", "--resume"], options);
  expect(requests.map(({ chat }) => isHard(chat))).toEqual([true, true, true, true, false, false, false, true]);
});

test("a refused key stops its model early, the others go on, and the exit code is 3", async () => {
  const { env, requests } = await serve((chat) => (chat.model === "locked" ? failing(401) : rightAnswer(chat)));
  const report = await patchbenchJson(
    [...RAW, "-m", "openai/locked,openai/open", "--samples", "5"],
    { cwd: cartProject(), env },
    3,
  );
  expect(requests.filter(({ chat }) => chat.model === "locked")).toHaveLength(2);
  expect(report.groups.map(({ model, verdicts }) => [model, verdicts.pass, verdicts.error])).toEqual([
    ["openai/locked", 0, 1],
    ["openai/open", 5, 0],
  ]);
});

test("a trial that ended in error keeps its first reply when it is resumed", async () => {
  const lost = block(missing(QUANTITY)) + block(missing(LABEL));
  const { env, requests } = await serve((_, { index }) => [lost, failing(500), RIGHT_BLOCKS][index]);
  const cwd = cartProject();
  const args = ["run", "shop", "-m", "openai/m", "--arm", "aider:diff", "--out", "out"];
  expect((await patchbenchJson(args, { cwd, env }, 3)).trials).toMatchObject([
    { verdict: "error", firstVerdict: "format" },
  ]);
  expect((await patchbenchJson([...args, "--resume"], { cwd, env })).trials).toMatchObject([
    { verdict: "pass", firstVerdict: "format" },
  ]);
  expect(requests).toHaveLength(3);
  expect(requests[2].chat.messages).toEqual(requests[1].chat.messages);
});

describe("a finished run", () => {
  async function finished() {
    const server = await serve();
    const suite = "prompts:\n  spec:\n  bare: { read: [] }\n";
    const cwd = cartProject({}, { "shop/suite.yaml": suite });
    const options = { cwd, env: server.env };
    await patchbenchJson(
      [...RAW, "-m", "openai/a", "--samples", "2", "--temperature", "0.6", "--seed", "1", "--prompt", "spec"],
      options,
    );
    return { ...server, cwd, options };
  }

  test("extended by a model, samples and a prompt makes only the new requests", async () => {
    const { requests, options } = await finished();
    const asked = () =>
      requests
        .splice(0)
        .map(({ body }) => JSON.parse(body.toString()))
        .map(({ model, seed, temperature }) => `${model} ${seed} ${temperature}`)
        .sort();
    expect(asked()).toEqual(["a 1 0.6", "a 2 0.6"]);
    await patchbenchJson(["run", "--resume", "--out", "out", "-m", "openai/b", "--samples", "3", "-j", "2"], options);
    expect(asked()).toEqual(["a 3 0.6", "b 1 0.6", "b 2 0.6", "b 3 0.6"]);
    expect(
      (await patchbenchJson(["run", "--resume", "--out", "out", "--prompt", "bare"], options)).trials,
    ).toHaveLength(12);
    expect(asked()).toHaveLength(6);
    await patchbenchJson(["run", "--resume", "--out", "out"], options);
    expect(asked()).toEqual([]);
  });

  test("is never overwritten, and a change that would alter its trials is refused by name", async () => {
    const { requests, options, cwd } = await finished();
    const refusal = async (...args: string[]) => {
      const { exitCode, stderr } = await patchbench([...RAW, "-m", "openai/a", ...args], options);
      expect(exitCode).toBe(2);
      return stderr;
    };
    expect(await refusal()).toMatch(/never overwritten\. Add --resume/);
    expect(await refusal("--resume", "--temperature", "0.1")).toMatch(
      /model openai\/a: temperature was 0\.6, and is now 0\.1/,
    );
    expect(await refusal("--resume", "--max-tokens", "5", "--seed", "9")).toMatch(
      /max-tokens was not set, and is now 5\n\s+seed was 1, and is now 9/,
    );
    writeFiles(cwd, { "shop/cart/spec.md": "Another spec.\n" });
    expect(await refusal("--resume")).toMatch(/scenario shop\/cart: prompts\.spec\.documents\.spec\.md has changed/);
    expect(requests).toHaveLength(2);
  });
});

test("--max-cost stops cleanly, and the run can be resumed", async () => {
  const { env, requests } = await serve((chat) => ({ text: rightAnswer(chat), tokens: { input: 1000, output: 0 } }));
  const cwd = cartProject({}, { "patchbench.yaml": "models:\n  openai/m: { prices: { input: 1000, output: 0 } }\n" });
  const { exitCode, stderr } = await patchbench([...RAW, "--samples", "5", "--max-cost", "2.5"], { cwd, env });
  expect(stderr).toMatch(/Stopped at --max-cost\.[\s\S]*patchbench run shop .* --resume\n$/);
  expect([exitCode, requests.length, openRun(join(cwd, "out")).trials.length]).toEqual([0, 3, 3]);
  expect(verdictsOf(await patchbenchJson(["run", "--resume", "--out", "out"], { cwd, env }))).toEqual(
    Array(5).fill("pass"),
  );
  expect(requests).toHaveLength(5);
});

test("--max-time stops without waiting for the model, and blames no trial", async () => {
  let hang = true;
  const { env } = await serve((chat) => (hang ? () => {} : rightAnswer(chat)));
  const cwd = cartProject();
  const stopped = await patchbench([...RAW, "-m", "openai/m", "--samples", "2", "--max-time", "1s"], { cwd, env });
  expect([stopped.exitCode, openRun(join(cwd, "out")).trials]).toEqual([0, []]);
  expect(stopped.stderr).toContain("Stopped at --max-time.");
  hang = false;
  expect(verdictsOf(await patchbenchJson(["run", "--resume", "--out", "out"], { cwd, env }))).toEqual(["pass", "pass"]);
});

test("--from asks again on the scenarios that failed one way, and the report says that they were selected", async () => {
  const other = Object.entries(CART_FILES).map(([path, text]) => [
    `shop/hard/${path}`,
    path === "spec.md" ? "This one is hard.\n" : text,
  ]);
  const cwd = cartProject({}, Object.fromEntries(other));
  const { env, requests } = await serve((chat, { index }) =>
    index < 2 && chat.messages[0].content.includes("is hard") ? "No idea." : rightAnswer(chat),
  );
  await patchbenchJson([...RAW, "-m", "openai/m"], { cwd, env });
  const { stdout } = await patchbench(["run", "--from", "out", "--verdict", "no-edit", "--out", "again"], { cwd, env });
  expect(stdout.replace(/\s+/g, " ")).toMatch(/1 of 2 scenarios of the run out, selected by the verdict no-edit/);
  expect([requests.length, openRun(join(cwd, "again")).trials.map(({ recording }) => recording.job.id)]).toEqual([
    3,
    ["shop/hard/openai/m/raw/spec/1"],
  ]);
});
