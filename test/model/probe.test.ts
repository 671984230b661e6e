import { describe, expect, test } from "vitest";
import { resolveEndpoint } from "../../src/model/endpoint.js";
import { checkEndpoint, probeContext } from "../../src/model/probe.js";
import { DUMMY_KEY, sendJson } from "../support/model-server.js";
import { failureOf, listen, MODEL_IDS, modelOf, serve } from "./samples.js";

function check(id: string, env: Record<string, string>, endpoint?: string) {
  return checkEndpoint(modelOf(id), resolveEndpoint(modelOf(id), { endpoint }, env));
}

/** Checks a server that answers these paths, and 404 to the rest. */
async function checkRoutes(id: string, routes: Record<string, [number, unknown]>, path = "/v1") {
  const { url } = await listen((request, response) =>
    sendJson(response, ...(routes[request.url ?? ""] ?? [404, "Not Found"])),
  );
  return check(id, { OPENAI_API_KEY: DUMMY_KEY, OPENROUTER_API_KEY: DUMMY_KEY }, url + path);
}

describe.each(["openai", "ollama_chat", "anthropic", "openrouter"])("%s", (prefix) => {
  test("a known model passes without a chat, and a mistyped one gets the near name", async () => {
    const server = await serve(() => "", { models: ["coder:7b", "other"] });
    await check(`${prefix}/coder:7b`, server.env);
    expect((await failureOf(check(`${prefix}/codr:7b`, server.env))).message).toContain(
      'no model "codr:7b". Did you mean coder:7b?',
    );
    expect(server.requests).toEqual([]);
  });

  test("a server that takes any name passes, until it is down", async () => {
    const server = await serve(() => "");
    await check(`${prefix}/scripte`, server.env);
    await server.close();
    expect(await failureOf(check(`${prefix}/m`, server.env))).toMatchObject({
      lasting: true,
      message: expect.stringMatching(/^Cannot reach .* Start the server, or correct \w+_API_BASE/),
    });
  });
});

test("Ollama's missing model comes with what it has and the command that fetches it", async () => {
  const { env } = await serve(() => "", { models: ["coder:32b-instruct", "tiny:latest"] });
  await check("ollama_chat/tiny", env);
  expect((await failureOf(check("ollama_chat/coder", env))).message).toContain("Did you mean coder:32b-instruct?");
  expect((await failureOf(check("ollama_chat/mistral", env))).message).toContain(
    "It has coder:32b-instruct, tiny:latest. To fetch it: ollama pull mistral",
  );
});

const REFUSED: [number, unknown] = [401, { error: { message: `Bad key ${DUMMY_KEY}` } }];

test.each<[string, string, Parameters<typeof checkRoutes>[1]]>([
  ["OpenAI", "openai/m", { "/v1/models": REFUSED, "/v1/chat/completions": REFUSED }],
  ["llama.cpp", "openai/m", { "/v1/models": [200, { data: [{ id: "x", owned_by: "llamacpp" }] }], "/props": REFUSED }],
  ["OpenRouter", "openrouter/m", { "/v1/models": [200, { data: [{ id: "m" }] }], "/v1/key": REFUSED }],
])("a key that %s refuses is found", async (_, id, routes) => {
  expect((await failureOf(checkRoutes(id, routes))).message).toMatch(
    /\[redacted\]\. The key was refused: check \w+_KEY/,
  );
});

test.each<[string, Parameters<typeof checkRoutes>[1]]>([
  ["has no list", {}],
  ["has a broken list", { "/v1/models": [200, "hello"] }],
  ["is still loading", { "/v1/models": [503, { error: "Loading model" }] }],
  [
    "lets the key chat but not list",
    { "/v1/models": REFUSED, "/v1/chat/completions": [400, { error: "No messages" }] },
  ],
  ["knows an alias", { "/v1/models": [200, { data: [{ id: "m-1" }] }], "/v1/models/m": [200, { id: "m-1" }] }],
])("a server that %s passes", async (_, routes) => {
  await expect(checkRoutes("openai/m", routes)).resolves.toBeUndefined();
});

test("an address without its /v1 is mended in the message", async () => {
  const failure = await failureOf(checkRoutes("openai/m", { "/v1/models": [200, { data: [] }] }, ""));
  expect(failure.message).toMatch(/Set the endpoint of openai\/m to http:.*\/v1\.$/);
});

test.each(MODEL_IDS)("the context of %s is probed", async (id) => {
  const counts = [3100, 2048, null];
  const server = await serve((_, { index }) =>
    index < 3 ? { tokens: { input: counts[index] ?? null, output: 1 } } : { finish: "context" },
  );
  const probe = () => probeContext(modelOf(id), resolveEndpoint(modelOf(id), {}, server.env));
  expect([await probe(), await probe(), await probe(), await probe()]).toEqual([
    { cut: false, sent: 3072, counted: 3100 },
    { cut: true, sent: 3072, counted: 2048 },
    { cut: null, sent: 3072, counted: null },
    { cut: true, sent: 3072, counted: null, refused: true },
  ]);
});
