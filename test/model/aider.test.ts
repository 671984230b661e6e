import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { liveSource } from "../../src/model/live.js";
import { Proxy as ModelProxy } from "../../src/model/proxy.js";
import { proxyVariables } from "../../src/tools/aider/command.js";
import { findAider } from "../../src/tools/aider/install.js";
import { AIDER_ENV } from "../../src/tools/aider/process/aider-process.js";
import { folderWith } from "../support/folders.js";
import { type Answer, sendJson } from "../support/model-server.js";
import { events, serve } from "./samples.js";

const MODELS = ["openai/m", "ollama_chat/m", "anthropic/m", "openrouter/v/m"];
const CONTENT = "new é 😀\u2028x\n";
const text = `a.txt\n\`\`\`\n${CONTENT}\`\`\`\n`;

/** What the server answers, and whether Aider then writes the file. */
const CASES: Record<string, [Answer, boolean]> = {
  reasoning: [{ text, reasoning: "Hm." }, true],
  unstreamed: [{ text, reasoning: "Hm." }, true],
  uncounted: [{ text, tokens: { input: null, output: null } }, true],
  length: [{ text, finish: "length" }, false],
  context: [{ finish: "context" }, false],
  overflow: [(response) => response.end(events({ error: "prompt is too long" })), false],
  refused: [(response) => sendJson(response, 401, { error: "No" }), false],
};

const FLAGS = `--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls
  --disable-playwright --model-metadata-file metadata.json --yes-always --no-pretty --no-fancy-input --no-git
  --max-chat-history-tokens 1000000 --edit-format whole`.split(/\s+/);

// One process serves every case, since nearly all of Aider's time goes to its imports.
const DRIVER = `import json, sys
from aider.main import main
for args in json.load(sys.stdin): main(args)`;

test("real Aider reads every protocol's replies, usage included, and asks no second time after a refusal", async () => {
  const runs = MODELS.flatMap((model, index) =>
    Object.keys(CASES).map((name) => ({ model, name, file: `${index}-${name}/a.txt` })),
  );
  const folder = folderWith({
    ...Object.fromEntries(runs.map(({ file }) => [file, "old\n"])),
    "metadata.json": JSON.stringify(
      Object.fromEntries(MODELS.map((model) => [model, { max_input_tokens: 8192, mode: "chat" }])),
    ),
  });
  const server = await serve((chat) => CASES[/CASE (\w+)/.exec(JSON.stringify(chat.messages))?.[1] ?? ""]?.[0] ?? "");
  const root = liveSource({ base: server.url, local: true });
  const v1 = liveSource({ base: `${server.url}/v1`, local: true });
  const proxy = await ModelProxy.listen(join(folder, "s"));
  const relay = createServer((socket) => pipeline(socket, connect(join(folder, "s")), socket, () => {}));
  onTestFinished(async () => {
    relay.close();
    await proxy.close();
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { prefix } = proxy.open({
    reply: (request, signal) => (request.protocol === "openai" ? v1 : root)(request, signal),
  });

  await execa((await findAider()).python, ["-c", DRIVER], {
    cwd: folder,
    input: JSON.stringify(
      runs.map(({ model, name, file }) => [
        ...FLAGS,
        "--model",
        model,
        name === "unstreamed" ? "--no-stream" : "--stream",
        "-m",
        `CASE ${name}`,
        file,
      ]),
    ),
    extendEnv: false,
    env: {
      ...proxyVariables(`http://127.0.0.1:${(relay.address() as AddressInfo).port}${prefix}`),
      ...AIDER_ENV,
      HOME: folder,
      PATH: process.env.PATH,
    },
  });

  expect(runs.map(({ file }) => [file, readFileSync(join(folder, file), "utf8")])).toEqual(
    runs.map(({ file, name }) => [file, CASES[name]?.[1] ? CONTENT : "old\n"]),
  );
  expect(server.requests).toHaveLength(runs.length);
  expect(JSON.parse(String(server.requests[0]?.body)).stream_options).toEqual({ include_usage: true });
});
