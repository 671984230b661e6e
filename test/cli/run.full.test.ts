import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openRun } from "../../src/store/open.js";
import { CART_FILES, cartProject, rightAnswer, SOLVED } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { DUMMY_KEY, startModelServer } from "../support/model-server.js";
import { storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

test("each protocol is recorded in both arms, streamed and not, with the same settings and no key", async () => {
  const { env, requests } = await serve();
  const config =
    "arms:\n  unstreamed: { format: diff, aiderArgs: --no-stream }\nmodels:\n  openai/a: { prices: { input: 2, output: 10 } }\n";
  const cwd = cartProject({}, { "patchbench.yaml": config });
  const models = ["openai/a", "ollama_chat/b:7b", "anthropic/c", "openrouter/maker/d"];
  const settings = [
    "--temperature",
    "0.7",
    "--max-tokens",
    "900",
    "--context",
    "20000",
    "--seed",
    "40",
    "--samples",
    "2",
    "--model-param",
    "top_p=0.5",
  ];
  const report = await patchbenchJson(
    ["run", "shop", "-m", models.join(), "--arm", "aider:diff,unstreamed,raw", ...settings, "--out", "out"],
    { cwd, env },
  );

  expect(report.groups.map(({ verdicts }) => verdicts.pass)).toEqual(Array(12).fill(2));
  expect(requests).toHaveLength(24);
  for (const { protocol, body, headers } of requests) {
    const sent = JSON.parse(body.toString());
    if (protocol === "ollama")
      expect(sent.options).toMatchObject({ temperature: 0.7, num_predict: 900, num_ctx: 20000, top_p: 0.5 });
    else expect(sent).toMatchObject({ temperature: 0.7, max_tokens: 900, top_p: 0.5 });
    if (protocol !== "ollama") expect(JSON.stringify(headers)).toContain(DUMMY_KEY);
  }
  expect(requests.filter(({ chat }) => !chat.stream)).toHaveLength(8);

  const run = openRun(join(cwd, "out"));
  expect(run.manifest).toMatchObject({ versions: { aider: "0.86.2" }, sandboxed: true });
  for (const { recording } of run.trials) {
    const [round] = recording.rounds;
    const stored = JSON.parse(run.blobs.get(round.exchanges[0].request).toString());
    if (!recording.job.model.id.startsWith("anthropic/"))
      expect((stored.options ?? stored).seed).toBe(39 + recording.job.sample);
    expect(requests.map(({ body }) => JSON.parse(body.toString()).messages)).toContainEqual(stored.messages);
    expect(round).toMatchObject({
      finish: "stop",
      before: {},
      tokens: { input: expect.any(Number), output: expect.any(Number) },
    });
    expect(run.blobs.get(round.after["src/cart.js"].blob).toString()).toBe(SOLVED);
    expect(round.cost).toBe(
      recording.job.model.id === "openai/a" ? (round.tokens.input * 2 + round.tokens.output * 10) / 1e6 : null,
    );
  }
  const everything = storedText(run.folder);
  for (const secret of [DUMMY_KEY, cwd, process.env.HOME, env.OLLAMA_API_BASE])
    expect(everything).not.toContain(`${secret}${secret === process.env.HOME ? "/" : ""}`);
  expect(readFileSync(join(run.folder, "report.html"), "utf8")).toContain("<html");
});

describe("bad input gets one message that names the fix, before anything is spent", () => {
  const passingStart = { "repo/src/cart.js": SOLVED };
  const failingReference = { "reference/src/cart.js": CART_FILES["bugs/adds/src/cart.js"] };
  const mistyped = { "scenario.yaml": CART_FILES["scenario.yaml"].replace("src/cart.js", "src/Cart.js") };

  test.each([
    ["an unknown arm", ["--arm", "aider:dif"], {}, /no arm named aider:dif\. Did you mean aider:diff\?/],
    ["an unknown prefix", ["-m", "olama_chat/x"], {}, /Did you mean ollama_chat\//],
    ["an unknown scripted model", ["-m", "scripted/tidy"], {}, /scripted\/careful and scripted\/sloppy/],
    ["an unknown tag", ["--tag", "crlf"], {}, /has the tag crlf/],
    ["an unknown prompt", ["--prompt", "spek"], {}, /Did you mean spec\?/],
    ["no samples", ["--samples", "0"], {}, /whole number from 1/],
    [
      "a key among Aider's flags",
      ["--aider-arg=--openai-api-key=sk-secret"],
      {},
      /^error: --aider-arg --openai-api-key cannot be used: keys[^=]*$/,
    ],
    ["the start of a flag that reaches outside", ["--aider-arg=--check-up"], {}, /reaches outside/],
    [
      "a key among the parameters",
      ["--model-param", "api_key=sk-secret"],
      {},
      /^error: --model-param: api_key cannot[^=]*$/,
    ],
    ["an editor with no architect", ["--editor-model", "openai/e"], {}, /Add --arm aider:architect/],
    ["a cost limit with no prices", ["--arm", "raw", "--max-cost", "1"], {}, /no prices are known for openai\/m/],
    ["a document that is missing", ["--read", "STYLE.md"], {}, /STYLE\.md does not exist/],
    ["an Aider that is not there", ["--aider", "./nowhere"], {}, /which aider/],
    ["a flag that Aider does not know", ["--aider-arg=--map-tokenz=0"], {}, /unrecognized arguments: --map-tokenz/],
    ["a faulty scenario.yaml", [], mistyped, /scenario\.yaml:3: .*Did you mean src\/cart\.js\?/],
    ["a start that passes", [], passingStart, /shop\/cart: the starting code already passes/],
    ["a reference that fails", [], failingReference, /shop\/cart: the reference fails 1 check of 3/],
    ["tests that report nothing", [], { "tests/check.mjs": "" }, /shop\/cart: no check ran/],
  ])("%s", async (_, args, changes, message) => {
    const { env, requests } = await serve();
    const cwd = cartProject(changes);
    const { exitCode, stdout, stderr } = await patchbench(["run", "shop", "-m", "openai/m", ...args], { cwd, env });
    expect(stderr.replace(/^Checking.*\n/, "")).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect([exitCode, stdout, requests.length, existsSync(join(cwd, "results"))]).toEqual([2, "", 0, false]);
  });

  test("a missing key, an unknown model and a server that is not there", async () => {
    const cwd = cartProject();
    const { env, close } = await startModelServer(rightAnswer, { models: ["coder:7b"] });
    const keyless = await patchbench(["run", "shop", "-m", "openai/m"], {
      cwd: cartProject({}, { "patchbench.yaml": "models:\n  openai/m: { keyVariable: MY_KEY }\n" }),
      env,
    });
    const unknown = await patchbench(["run", "shop", "-m", "ollama_chat/coder:8b"], { cwd, env });
    await close();
    const down = await patchbench(["run", "shop", "-m", "ollama_chat/coder:7b"], { cwd, env });
    expect(keyless.stderr).toMatch(/^error: .*Set MY_KEY\.\n$/);
    expect(unknown.stderr).toMatch(/^error: .*Did you mean coder:7b\?.*\n$/);
    expect(down.stderr).toMatch(/^error: .*OLLAMA_API_BASE.*\n$/);
    expect([keyless, unknown, down].map(({ exitCode }) => exitCode)).toEqual([2, 2, 2]);
  });
});

test("several samples at temperature 0 get a warning", async () => {
  const args = ["run", "shop", "-m", "scripted/careful", "--samples", "3", "--dry-run"];
  const cwd = cartProject();
  expect((await patchbench([...args, "--temperature", "0"], { cwd })).stderr).toMatch(/warning: At temperature 0/);
  expect((await patchbench(args, { cwd })).stderr).toBe("");
});

test("a dry run lists the plan and estimates it, with time once an earlier run gives a basis", async () => {
  const { env, requests } = await serve();
  const cwd = cartProject(
    {},
    { "patchbench.yaml": "models:\n  m: { model: openai/m, prices: { input: 1, output: 5 } }\n" },
  );
  const args = ["run", "shop", "--arm", "raw", "--samples", "2"];
  const plan = await patchbenchJson([...args, "--dry-run"], { cwd, env });
  expect(plan.trials.map(({ id }) => id)).toEqual(["shop/cart/m/raw/spec/1", "shop/cart/m/raw/spec/2"]);
  const [{ inputTokens, outputTokens, cost, seconds }] = plan.estimates;
  expect([cost, seconds]).toEqual([(inputTokens + 5 * outputTokens) / 1e6, null]);
  expect([requests.length, readdirSync(cwd).sort()]).toEqual([0, ["patchbench.yaml", "shop"]]);

  await patchbenchJson([...args, "--out", "results/first"], { cwd, env });
  const sent = requests.reduce((sum, { chat }) => sum + chat.messages[0].content.length, 0);
  expect(inputTokens / (sent / 4)).toBeCloseTo(1, 0);
  expect((await patchbenchJson([...args, "--dry-run"], { cwd, env })).estimates[0]).toMatchObject({
    basis: "first",
    seconds: expect.any(Number),
  });
});

test("--skip-invalid leaves out faulty scenarios and lists them", async () => {
  const others = Object.entries(CART_FILES).flatMap(([path, text]) => [
    [`shop/solved/${path}`, path === "repo/src/cart.js" ? SOLVED : text],
    [`shop/typo/${path}`, path === "scenario.yaml" ? `${text}tsak: 1\n` : text],
  ]);
  const cwd = cartProject({}, Object.fromEntries(others));
  const { exitCode, stderr } = await patchbench(
    ["run", "shop", "-m", "scripted/careful", "--arm", "raw", "--skip-invalid", "--out", "out"],
    { cwd },
  );
  const { manifest, trials } = openRun(join(cwd, "out"));
  expect([exitCode, trials.length, manifest.skipped.map(({ scenario }) => scenario).sort()]).toEqual([
    0,
    1,
    ["shop/solved", "shop/typo"],
  ]);
  expect(stderr).toMatch(/shop\/typo is left out: .*Did you mean task\?/);
});

test("doctor finds a server that cuts prompts silently", async () => {
  const cutting = await serve(() => ({ text: "OK", tokens: { input: 2048, output: 1 } }));
  const whole = await serve((chat) => ({
    text: "OK",
    tokens: { input: chat.messages[0].content.split(" ").length, output: 1 },
  }));
  const cwd = cartProject();
  const bad = await patchbenchJson(["doctor", "-m", "openai/m"], { cwd, env: cutting.env }, 1);
  expect(bad.checks.at(-1)).toMatchObject({
    name: "context",
    status: "fail",
    detail: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
  });
  const good = await patchbenchJson(["doctor", "-m", "openai/m"], { cwd, env: whole.env });
  expect(good.checks.filter(({ status }) => status === "ok").map(({ name }) => name)).toEqual(
    expect.arrayContaining(["aider", "sandbox", "git", "context"]),
  );
});
