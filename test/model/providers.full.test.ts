import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { settingsIn, settingsSent } from "../../src/model/sent-settings.js";
import type { Run } from "../../src/schema/run.js";
import { openRun } from "../../src/store/open.js";
import { CART_FILES, cartProject, RIGHT_BLOCKS, rightAnswer } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { type ModelRequest, startModelServer, VAST_CONTEXT } from "../support/model-server.js";
import { runPlainAider } from "../support/plain-aider.js";
import { providerRefusal } from "../support/providers/refusals.js";
import { storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

/** Each name, with the edit format that Aider chooses for it. */
const FORMATS = {
  "gpt-4o": "diff",
  "gpt-5": "diff",
  "o3-mini": "diff",
  "gpt-5-codex": "diff",
  sonnet: "diff",
  "gemini/gemini-2.5-pro": "diff-fenced",
  deepseek: "diff",
  "openrouter/anthropic/claude-sonnet-4": "diff",
  "azure/gpt-4o": "diff",
  "groq/qwen-qwq-32b": "diff",
  "lm_studio/devstral-small": "whole",
  "ollama/qwen2.5-coder:32b": "diff",
  "ollama_chat/qwen2.5-coder:32b": "diff",
  "openai/unheard-of": "whole",
};
const NAMES = Object.keys(FORMATS);
const OLLAMA_CONTEXT = 32_768;
const pages = {
  "/props": VAST_CONTEXT,
  "/api/show": { template: "", model_info: { "qwen2.context_length": OLLAMA_CONTEXT } },
};
const RUN = ["run", "shop", "--sandbox", "off", "--out", "out"];

function fieldsOf({ body }: ModelRequest) {
  return JSON.parse(body.toString());
}

describe("a default run of each provider", () => {
  let cwd: string;
  let run: Run;
  let plain: ModelRequest[];
  const requestsOf = new Map<string, ModelRequest>();

  beforeAll(async () => {
    // The reply's first line tells which request a trial's was.
    const server = await startModelServer(
      (chat, request) => providerRefusal(request) ?? `Number ${request.index}.\n\n${rightAnswer(chat)}`,
      { pages },
    );
    const inRepo = Object.entries(CART_FILES).filter(([path]) => path.startsWith("repo/"));
    const files = {
      ...Object.fromEntries(inRepo.map(([path, text]) => [path.slice(5), text])),
      "spec.md": CART_FILES["spec.md"],
    };
    try {
      cwd = cartProject();
      await patchbenchJson([...RUN, "-m", NAMES.join(), "--arm", "aider:auto,raw"], { cwd, env: server.env });
      run = openRun(join(cwd, "out"));
      for (const { recording } of run.trials) {
        const index = /\d+/.exec(run.blobs.get(recording.rounds[0].reply).toString())?.[0];
        requestsOf.set(`${recording.job.model.name} ${recording.job.arm.name}`, server.requests[Number(index)]);
      }
      const before = server.requests.length;
      const message = requestsOf.get("sonnet aider:auto")?.chat.messages.at(-1)?.content.split("\n\n# ")[0] ?? "";
      const args = ["--read", "spec.md", "--file", "src/cart.js", "--message", message];
      const runs = NAMES.map((model) => ({
        model,
        args,
        serverContext: model.startsWith("ollama") ? OLLAMA_CONTEXT : undefined,
      }));
      await runPlainAider(files, ["spec.md"], runs, server.env);
      plain = server.requests.slice(before);
    } finally {
      await server.close();
    }
  });

  test.each(Object.entries(FORMATS))("%s passes in both arms, and Aider chooses %s", (name, format) => {
    const trials = run.trials.filter(({ recording }) => recording.job.model.name === name);
    expect(trials.map(({ recording, scoring }) => [recording.rounds[0].format, scoring.verdict])).toEqual([
      [format, "pass"],
      ["raw", "pass"],
    ]);
  });

  test.each(NAMES)("the request for %s is plain Aider's, but for the documented differences", (name) => {
    expect(plain).toHaveLength(NAMES.length);
    const theirs = plain[NAMES.indexOf(name)];
    const ours = requestsOf.get(`${name} aider:auto`) as ModelRequest;
    const expected = fieldsOf(theirs);
    if (ours.protocol === "openai" && expected.stream) expected.stream_options = { include_usage: true };
    if (name.startsWith("ollama")) {
      expect(expected.options.num_ctx).toBeLessThan(OLLAMA_CONTEXT);
      Object.assign(expected, {
        truncate: false,
        shift: false,
        options: { ...expected.options, num_ctx: OLLAMA_CONTEXT },
      });
    }
    expect(fieldsOf(ours)).toEqual(expected);
    expect([ours.path, ours.headers["anthropic-beta"]]).toEqual([theirs.path, theirs.headers["anthropic-beta"]]);
  });

  test.each(NAMES)("both arms of %s have the same settings, and the run holds them as sent", (name) => {
    const sent = settingsIn(fieldsOf(requestsOf.get(`${name} aider:auto`) as ModelRequest));
    expect(settingsIn(fieldsOf(requestsOf.get(`${name} raw`) as ModelRequest))).toEqual(sent);
    const trials = run.trials.filter(({ recording }) => recording.job.model.name === name);
    expect(trials.map(({ recording }) => settingsSent(recording.rounds[0].exchanges[0], run.blobs))).toEqual([
      sent,
      sent,
    ]);
  });

  test("every trial replays with no server", async () => {
    const { trials } = await patchbenchJson(["replay", "out", "--all", "--sandbox", "off"], { cwd });
    expect(trials.map(({ reproduced }) => reproduced)).toEqual(Array(2 * NAMES.length).fill(true));
  });
});

test.each([[[]], [["--cold"]]])("both arms continue a cut reply for the same models %j", async (flags) => {
  const { env } = await serve((chat, request) => {
    const whole = rightAnswer(chat);
    const middle = whole.indexOf("item.quantity");
    const soFar = chat.messages.at(-1)?.role === "assistant";
    return (
      providerRefusal(request) ?? (soFar ? whole.slice(middle - 1) : { text: whole.slice(0, middle), finish: "length" })
    );
  });
  const cwd = cartProject();
  await patchbenchJson([...RUN, "-m", "sonnet,deepseek,gpt-4o", ...flags], { cwd, env });
  const outcomes = openRun(join(cwd, "out")).trials.map(({ recording, scoring }) => [
    recording.job.model.name,
    recording.rounds[0].exchanges.length,
    scoring.verdict,
  ]);
  const bothArms = (outcome: unknown[]) => [outcome, outcome];
  expect(outcomes).toEqual(
    [
      ["deepseek", 2, "pass"],
      ["gpt-4o", 1, "truncated"],
      ["sonnet", 2, "pass"],
    ].flatMap(bothArms),
  );
  const replayed = await patchbenchJson(["replay", "out", "--all", "--sandbox", "off"], { cwd });
  expect(replayed.trials.map(({ reproduced }) => reproduced)).toEqual(Array(6).fill(true));
});

test("thinking-tokens and reasoning-effort in the user's config give valid requests in both arms", async () => {
  const { env, requests } = await serve((chat, request) => providerRefusal(request) ?? rightAnswer(chat));
  const cwd = cartProject({}, { "conf.yml": "thinking-tokens: 16k\r\nreasoning-effort: high\r\n" });
  const { trials } = await patchbenchJson([...RUN, "-m", "sonnet,o3-mini", "--aider-config", "conf.yml"], { cwd, env });
  expect(trials.map(({ verdict }) => verdict)).toEqual(Array(4).fill("pass"));
  const thinking = { stream: true, max_tokens: 64_000, thinking: { type: "enabled", budget_tokens: 16_384 } };
  const effort = { stream: true, reasoning_effort: "high" };
  expect(requests.map((request) => settingsIn(fieldsOf(request)))).toEqual([thinking, thinking, effort, effort]);
});

test("the flags give back the earlier defaults, and a token in the address reaches no file or message", async () => {
  const { url, env, requests } = await serve((_, { index, path }) =>
    index === 0 ? RIGHT_BLOCKS : (response) => response.writeHead(500).end(`Lost ${path}`),
  );
  const cwd = cartProject();
  const flags = "-m openai/m --temperature 0.2 --max-tokens 8192 --context 32768 --seed 1 -j 1".split(" ");
  const address = `${url.replace("//", "//u:tok-password@")}/tok-path/v1?k=tok-query`;
  const { exitCode, stdout, stderr } = await patchbench([...RUN, ...flags], {
    cwd,
    env: { ...env, OPENAI_API_BASE: address },
  });
  const sent = { stream: true, temperature: 0.2, max_tokens: 8192, seed: 1 };
  expect(requests.slice(0, 2).map((request) => settingsIn(fieldsOf(request)))).toEqual([sent, sent]);
  const everything = storedText(join(cwd, "out")) + stdout + stderr;
  expect([exitCode, everything.includes("answered 500: Lost /[redacted]/v1"), everything.includes("tok-")]).toEqual([
    3,
    true,
    false,
  ]);
});
