import { join } from "node:path";
import { expect, test } from "vitest";
import { openRun } from "../../src/store/open.js";
import { block, cartProject, LABEL, missing, QUANTITY, rightAnswer } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

test("the user's Aider files change the request in a named arm, which is compared with the stock one", async () => {
  const { env, requests } = await serve();
  const cwd = cartProject(
    {},
    {
      "patchbench.yaml":
        "arms:\n  mine:\n    aiderConfig: home/.aider.conf.yml\n    modelSettings: home/settings.yml\n",
      "home/.aider.conf.yml":
        "edit-format: diff\nmap-tokens: 0\nchat-language: Czech\nopenai-api-key: sk-from-config\nauto-commits: true\nread: CONVENTIONS.md\ndark-mode: true\n",
      "home/CONVENTIONS.md": "Prefer early returns.\n",
      "home/settings.yml":
        "- name: openai/m\n  system_prompt_prefix: /no_think\n  use_temperature: 0.9\n  extra_params:\n    top_p: 0.8\n    max_tokens: 77\n    api_key: sk-from-settings\n    extra_headers: { Authorization: Bearer sk-from-header }\n",
      "SKILL.md": "Name things plainly.\r\n",
    },
  );
  const args = [
    "run",
    "shop",
    "-m",
    "openai/m",
    "--arm",
    "aider:diff,mine,raw",
    "--max-tokens",
    "500",
    "--read",
    "SKILL.md",
    "--out",
    "out",
  ];
  const { exitCode, stderr } = await patchbench(args, { cwd, env });
  expect(exitCode).toBe(0);
  for (const name of ["openai-api-key", "auto-commits", "api_key of openai/m", "max_tokens of openai/m"])
    expect(stderr).toContain(`  ${name} (`);

  const [stock, mine, raw] = requests.map(({ body }) => body.toString());
  expect(JSON.parse(mine)).toMatchObject({ temperature: 0.9, top_p: 0.8, max_tokens: 500 });
  expect(JSON.parse(stock)).toMatchObject({ temperature: 0, max_tokens: 500 });
  for (const own of ["/no_think", "Czech", "Prefer early returns."])
    expect([stock.includes(own), mine.includes(own)]).toEqual([false, true]);
  expect([stock.includes("src/tax.js:"), mine.includes("src/tax.js:")]).toEqual([true, false]);
  for (const request of [stock, mine, raw]) expect(request).toContain("Name things plainly.\\n");
  expect(storedText(join(cwd, "out")) + stderr).not.toContain("sk-from");

  const { contrasts } = await patchbenchJson(["compare", "out", "--by", "arm", "--baseline", "aider:diff"], { cwd });
  expect(contrasts.map(({ a, b, ties }) => [[a, b].sort(), ties])).toContainEqual([["aider:diff", "mine"], 1]);
});

test("an architect whose editor loses right code is scored format, and both models' tokens count", async () => {
  const lost = block(missing(QUANTITY)) + block(missing(LABEL));
  const planner = await serve(() => ({ text: `Do this:\n\n${block(QUANTITY)}`, tokens: { input: 5000, output: 10 } }));
  const editor = await serve(() => ({ text: lost, tokens: { input: 6000, output: 20 }, servedModel: "small-q4" }));
  const config = `models:\n  big: { model: openai/big, endpoint: "${planner.url}/v1" }\n  small: { model: ollama_chat/small, endpoint: "${editor.url}" }\n`;
  const cwd = cartProject({}, { "patchbench.yaml": config });
  const args = [
    "run",
    "shop",
    "-m",
    "big",
    "--arm",
    "aider:architect",
    "--editor-model",
    "small",
    "--aider-arg",
    "--editor-edit-format editor-diff",
    "--out",
    "out",
  ];
  await patchbenchJson(args, { cwd, env: planner.env });
  const [{ recording, scoring }] = openRun(join(cwd, "out")).trials;
  expect([scoring.verdict, scoring.firstVerdict, scoring.firstRounds]).toEqual(["format", "format", 2]);
  expect(recording.rounds.map(({ role, tokens }) => [role, tokens.input])).toEqual([
    ["architect", 5000],
    ...Array(4).fill(["editor", 6000]),
  ]);
  expect([scoring.rounds[0].effect, scoring.rounds[0].blocks, recording.rounds[1].servedModel]).toEqual([
    "none",
    [],
    "small-q4",
  ]);
  expect([planner.requests.length, editor.requests.length]).toEqual([1, 4]);
});

test("a server that cuts the prompt is scored truncated, and the report says what to change", async () => {
  const { env } = await serve((chat) => ({
    text: block(["    sum = 0;", "    sum = 1;"]),
    tokens: { input: Math.min(512, chat.messages.map(({ content }) => content).join().length), output: 9 },
  }));
  const cwd = cartProject({ "spec.md": "Count the quantity of every item in the cart.\n".repeat(200) });
  const { stdout } = await patchbench(["run", "shop", "-m", "openai/m", "--out", "out"], { cwd, env });
  expect(openRun(join(cwd, "out")).trials.map(({ scoring }) => [scoring.verdict, scoring.firstVerdict])).toEqual(
    Array(2).fill(["truncated", "truncated"]),
  );
  expect(stdout).toMatch(/OLLAMA_CONTEXT_LENGTH|ollama_chat\//);
});

test("flags override patchbench.yaml, and it overrides the environment", async () => {
  const named = await serve();
  const other = await serve();
  const config = `\ufeffmodels:\r\n  local:\r\n    model: ollama_chat/m\r\n    endpoint: ${named.url}\r\n    context: 9000\r\n    temperature: 0.5\r\n    params: { top_k: 20 }\r\n`;
  await patchbenchJson(["run", "shop", "--arm", "raw", "--temperature", "1"], {
    cwd: cartProject({}, { "patchbench.yml": config }),
    env: other.env,
  });
  expect(JSON.parse(named.requests[0].body.toString()).options).toMatchObject({
    num_ctx: 9000,
    temperature: 1,
    top_k: 20,
  });
  expect([rightAnswer(named.requests[0].chat).includes("SEARCH"), other.requests.length]).toEqual([false, 0]);
});

test.each([
  [
    "models:\n  m:\n    model: openai/m\n    contxt: 8000\n",
    /patchbench\.yaml:4: "contxt" is not a known key\. Did you mean context\?/,
  ],
  ["models:\n  m:\n    model: olama_chat/m\n", /patchbench\.yaml:3: .*Did you mean ollama_chat\//],
  ["models:\n  openai/m:\n    context: 32k\n", /patchbench\.yaml:3: .* is "32k", and must be a/],
  ["models:\n  openai/m:\narms:\n  mine:\n    format: dif\n", /patchbench\.yaml:5: .*Did you mean diff\?/],
  ["models:\n  openai/m:\narms:\n  mine:\n    aiderConfig: gone.yml\n", /patchbench\.yaml:5: gone\.yml does not exist/],
  ["models:\n  openai/m:\narms:\n  raw:\n", /patchbench\.yaml:4: "raw" is a stock arm's name/],
  ["modles:\n  openai/m:\n", /patchbench\.yaml:1: .*Did you mean models\?/],
  ["models:\n\topenai/m:\n", /patchbench\.yaml:2: YAML is indented with spaces/],
])("a mistake in patchbench.yaml gets its line and a suggestion: %j", async (config, message) => {
  const { exitCode, stderr } = await patchbench(["run", "shop", "--dry-run"], {
    cwd: cartProject({}, { "patchbench.yaml": config }),
  });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});
