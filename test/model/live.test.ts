import type { ServerResponse } from "node:http";
import { setImmediate as tick } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { type AccessOverrides, readAccess } from "../../src/model/live/access.js";
import { retryAfterMs, retryDelaysMs } from "../../src/model/live/backoff.js";
import { checkEndpoint } from "../../src/model/live/check-endpoint.js";
import { findEndpoint } from "../../src/model/live/endpoint.js";
import { Litellm } from "../../src/model/live/litellm.js";
import { type AskOptions, type LiveLimits, LiveModel } from "../../src/model/live/live-model.js";
import { readReply } from "../../src/model/protocols/read-reply.js";
import { type Call, NoMoreReplies } from "../../src/model/types.js";
import { findAider } from "../../src/tools/aider/install.js";
import { AIDER_ENV } from "../../src/tools/aider/process/surroundings.js";
import { DUMMY_KEY, sendJson } from "../support/model-server.js";
import { WIRES } from "../support/providers/wires.js";
import { delta, events, failureOf, listen, replyOf, serve } from "./samples.js";

// Real litellm writes every request here. It is started once, and given no key and no address of its own.
const litellm = new Litellm((await findAider()).python, { ...AIDER_ENV, PATH: process.env.PATH });
afterAll(() => litellm.close());

type Env = Record<string, string>;

async function open(id: string, env: Env, options: LiveLimits & AccessOverrides = {}): Promise<LiveModel> {
  const description = await litellm.describe(id);
  if ("known" in description) throw new Error(`litellm does not know ${id}.`);
  const access = { ...readAccess(id, description.provider, options, env), ownKeyVariable: "keyVariable" in options };
  return new LiveModel(description.id, await findEndpoint(id, description, access, litellm), litellm, options);
}

/** Asks a live model, and retries twice without waiting. */
function clientOf(id: string, env: Env, options: LiveLimits & AccessOverrides & Partial<AskOptions> = {}) {
  const opened = open(id, env, options);
  return async ({ signal = new AbortController().signal, call = {} as Partial<Call> } = {}) => {
    const whole = { model: id, messages: [{ role: "user", content: "Hello" }], stream: true, ...call } as Call;
    const response = await (await opened).ask(whole, { retryDelaysMs: [0, 0], ...options, signal });
    return { ...response, reply: readReply(response) };
  };
}

async function check(id: string, env: Env, endpoint?: string): Promise<void> {
  await checkEndpoint((await open(id, env, { endpoint })).endpoint);
}

const MODEL_IDS = ["openai/m", "ollama_chat/m", "anthropic/m"];
const OTHER_PROTOCOLS = ["gemini/gemini-2.5-pro", "gpt-5-codex"];

afterEach(() => vi.unstubAllEnvs());

const STREAM = events(delta("é😀"), delta("漢", "stop"), "[DONE]");

function refuse(status: number, message: string, headers = {}) {
  return (response: ServerResponse) => sendJson(response, status, { error: { message } }, headers);
}

describe("a sound server", () => {
  test.each([
    ["openai/m", "authorization", `Bearer ${DUMMY_KEY}`],
    ["openrouter/v/m", "authorization", `Bearer ${DUMMY_KEY}`],
    ["anthropic/m", "x-api-key", DUMMY_KEY],
    ["ollama_chat/m", "authorization", undefined],
    ["gemini/gemini-2.5-pro", "x-goog-api-key", DUMMY_KEY],
  ])("%s is sent its own key", async (id, header, value) => {
    const server = await serve(() => "Hi");
    const { reply, retries } = await clientOf(id, server.env)();
    expect([reply.text, retries]).toEqual(["Hi", 0]);
    expect(server.requests.map(({ headers }) => headers[header])).toEqual([value]);
  });

  test("a local server with no key is sent none", async () => {
    const server = await serve(() => "Hi");
    await clientOf("openai/m", {}, { endpoint: `${server.url}/v1` })();
    expect(server.requests[0]?.headers.authorization).toBeUndefined();
  });

  describe.each([...MODEL_IDS, "ollama/m", ...OTHER_PROTOCOLS])("%s", (id) => {
    test.each([true, false])("a reply keeps its text, its ending and its tokens (stream: %s)", async (stream) => {
      const replies = [replyOf({ text: "é\n😀 " }), replyOf({ text: "cut", finish: "length" })];
      const server = await serve((_, { index }) => replies[index] ?? "");
      const ask = clientOf(id, server.env);
      for (const { text, finish, tokens } of replies) {
        expect((await ask({ call: { stream } })).reply).toMatchObject({ text, finish, tokens });
      }
    });

    test("a stream that ends before its last event is no reply", async () => {
      const server = await serve((chat, { protocol }) => (response) => {
        const body = String(WIRES.find(({ name }) => name === protocol)?.write(chat, replyOf()).body);
        response.end(body.slice(0, body.indexOf("\n", body.indexOf('"done"')) + 1));
      });
      expect((await failureOf(clientOf(id, server.env)())).message).toContain("ended before the reply did");
    });
  });

  test("a call cannot choose the server, the key or litellm's behaviour", async () => {
    const server = await serve(() => "Hi");
    const other = await serve(() => "Other");
    const call = {
      api_base: `${other.url}/v1`,
      model: "anthropic/x",
      mock_response: "No",
      extra_headers: { authorization: "x" },
    };
    const { reply } = await clientOf("openai/m", server.env, { settings: { base_url: other.url } })({ call });
    expect([reply.text, other.requests, server.requests[0]?.headers.authorization]).toEqual([
      "Hi",
      [],
      `Bearer ${DUMMY_KEY}`,
    ]);
  });

  test("a refused continuation leaves the reply cut off, and is no failure", async () => {
    const server = await serve(() => refuse(400, "This model does not support assistant message prefill."));
    const messages = [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi", prefix: true },
    ];
    await expect(clientOf("anthropic/m", server.env)({ call: { messages } })).rejects.toThrow(NoMoreReplies);
  });

  test.each([
    ["identity", Buffer.from],
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("a response in %s that arrives byte by byte is returned whole", async (encoding, encode) => {
    const server = await serve(() => async (response) => {
      response.writeHead(200, { "content-encoding": encoding });
      for (const byte of encode(STREAM)) await tick(response.write(Buffer.of(byte)));
      response.end();
    });
    const { body, reply } = await clientOf("openai/m", server.env)();
    expect([body.toString(), reply.text]).toEqual([STREAM, "é😀漢"]);
  });

  test("a refused long prompt is a reply, and is not sent again", async () => {
    const server = await serve(() => ({ finish: "context" }));
    expect((await clientOf("openai/m", server.env)()).reply.finish).toBe("context");
    expect(server.requests).toHaveLength(1);
  });
});

describe("what a request gains", () => {
  test("token counts are asked for, and a server that refuses that is asked once", async () => {
    const server = await serve((_, { body }) => (body.includes("stream_options") ? refuse(422, "Extra input") : "Hi"));
    const ask = clientOf("openai/m", server.env, { retryDelaysMs: [] });
    expect([(await ask()).retries, (await ask()).retries]).toEqual([0, 0]);
    expect(server.requests.map(({ body }) => body.includes("include_usage"))).toEqual([true, false, false]);
  });

  test.each([
    [9000, false, 32_768],
    [40_000, false, 49_152],
    [9000, true, 9000],
  ])(
    "Ollama may cut nothing, and a context of %i (the user's: %s) is sent as %i",
    async (asked, fixedContext, num_ctx) => {
      const server = await serve(() => "Hi");
      const { sent } = await clientOf("ollama_chat/m", server.env, { fixedContext })({ call: { num_ctx: asked } });
      expect(sent).toEqual({ stream: true, num_ctx, truncate: false, shift: false });
      expect(JSON.parse(String(server.requests[0]?.body))).toMatchObject({
        options: { num_ctx },
        truncate: false,
        shift: false,
      });
    },
  );

  test("a parameter of the user's is sent, though litellm does not know that the model takes it", async () => {
    const server = await serve(() => "Hi");
    const settings = { reasoning_effort: "low", top_k: 5, stream_options: null };
    await clientOf("openai/m", server.env, { settings })();
    const { messages: _, ...fields } = JSON.parse(String(server.requests[0]?.body));
    expect(fields).toEqual({ model: "m", stream: true, reasoning_effort: "low", top_k: 5 });
    const toOllama = { keep_alive: "1h", think: false, top_k: 5 };
    expect((await clientOf("ollama_chat/m", server.env, { settings: toOllama })()).sent).toMatchObject(toOllama);
  });

  test("a call that Aider did not make gets Aider's settings for the model, under the run's", async () => {
    const server = await serve(() => "Hi");
    const own = { args: [], config: {}, modelSettings: [] };
    const sentTo = async (id: string, options: Partial<AskOptions> = {}) =>
      (await clientOf(id, server.env, { own, ...options })()).sent;
    expect(await sentTo("openai/qwq-32b")).toEqual({ stream: true, temperature: 0.6, top_p: 0.95 });
    expect(await sentTo("openai/qwq-32b", { settings: { temperature: null, seed: 4 } })).toEqual({
      stream: true,
      seed: 4,
      top_p: 0.95,
    });
    expect(await sentTo("sonnet", { own: { ...own, config: { "thinking-tokens": "2k" } } })).toEqual({
      stream: true,
      max_tokens: 64_000,
      thinking: { type: "enabled", budget_tokens: 2048 },
    });
    expect(await sentTo("sonnet")).toEqual({ stream: true, max_tokens: 64_000, temperature: 0 });
    expect(await sentTo("gpt-5", { own: { ...own, args: ["--reasoning-effort=low"] } })).toEqual({
      stream: true,
      reasoning_effort: "low",
    });
  });
});

describe("a local server's context", () => {
  test.each([
    ["llama.cpp", { "/props": { default_generation_settings: { n_ctx: 512 } } }],
    ["vLLM", { "/v1/models": { data: [{ id: "m", max_model_len: 512 }] } }],
    ["LM Studio", { "/api/v0/models": { data: [{ id: "m", loaded_context_length: 512 }] } }],
    ["Ollama", { "/api/ps": { models: [{ name: "m:latest", context_length: 512 }] } }],
  ])("each prompt is held against what %s says, though it counts no tokens", async (_, pages) => {
    const server = await serve(() => ({ text: "Hi", tokens: { input: null, output: null } }), { pages });
    const ask = clientOf("openai/m", server.env);
    const long = await ask({ call: { messages: [{ role: "user", content: "word ".repeat(600) }] } });
    expect([long.promptCut, (await ask()).promptCut]).toEqual([true, false]);
  });
});

test.each(["openai/m", "ollama_chat/m"])(
  "%s is not taken to cut a prompt for leaving its cache out of the count",
  async (id) => {
    const messages = [{ role: "user", content: "word ".repeat(2000) }];
    const isCut = async (countOf: (isCached: boolean) => number) => {
      const server = await serve(
        ({ messages: [first] }) => ({
          text: "Hi",
          tokens: { input: countOf(first.content.startsWith("word")), output: 1 },
        }),
        { pages: {} },
      );
      return (await clientOf(id, server.env)({ call: { messages } })).promptCut;
    };
    expect([await isCut((isCached) => (isCached ? 300 : 2020)), await isCut(() => 300)]).toEqual([false, true]);
  },
);

describe("a gateway that hides its context", () => {
  const line = "The total is the sum of the lines, less any discount.\n";
  const callOf = (lines: number) => ({
    messages: [
      { role: "user", content: line.repeat(20) },
      { role: "assistant", content: "Ok." },
      { role: "user", content: line.repeat(lines) },
    ],
  });
  /** `read` gives the tokens that the server counts, from those of each message. */
  async function gateway(perLine: number, read: (sizes: number[]) => number) {
    const sizeOf = (text: string) => Math.ceil((text.split(/\s+/).length * perLine) / 11);
    const server = await serve(
      ({ messages }) => ({
        text: "Hi",
        tokens: { input: read(messages.map(({ content }) => sizeOf(content))), output: 1 },
      }),
      { pages: {} },
    );
    const ask = clientOf("openai/m", server.env);
    return { server, isCut: async (lines: number) => (await ask({ call: callOf(lines) })).promptCut ?? false };
  }
  const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);

  test.each([
    ["clips a prompt to it", 13, (sizes: number[]) => Math.min(sum(sizes), 4000)],
    ["clips a prompt to it, with a tokenizer that finds more", 17, (sizes: number[]) => Math.min(sum(sizes), 5120)],
    ["drops messages from the front", 13, (sizes: number[]) => sum(sum(sizes) > 4096 ? sizes.slice(1) : sizes)],
  ])("is found out where it %s by less than a tenth", async (_, perLine, read) => {
    const { isCut } = await gateway(perLine, read);
    expect([await isCut(310), await isCut(100)]).toEqual([true, false]);
  });

  test("is asked once, and believed, where its tokenizer only finds fewer tokens", async () => {
    const { server, isCut } = await gateway(12, sum);
    expect([await isCut(310), await isCut(300), server.requests.length]).toEqual([false, false, 3]);
  });
});

const FAULTS: [string, (response: ServerResponse) => void, string][] = [
  ["429", refuse(429, "Slow down"), "answered 429: Slow down."],
  ["500", refuse(500, "Oops"), "answered 500: Oops."],
  ["a reset", (response) => response.socket?.resetAndDestroy(), "ECONNRESET"],
  ["a reset in mid-stream", (response) => response.write("\n", () => response.destroy()), "No complete reply"],
  ["a stalled stream", (response) => response.write("\n"), "stalled"],
  ["garbage", (response) => response.end("<html>"), "not well-formed"],
  ["an empty body", (response) => response.end(), "ended before the reply did"],
  ["broken gzip", (response) => response.writeHead(200, { "content-encoding": "gzip" }).end("oops"), "header"],
  ["an error in mid-stream", (response) => response.end(events({ error: "Lost" })), "Lost"],
];

describe.each(MODEL_IDS)("faults of %s", (id) => {
  test.each(FAULTS)("%s is retried, and in the end is an error of that trial alone", async (name, fault, words) => {
    const server = await serve((_, { index }) => (index === 4 ? "Hi" : fault));
    const ask = clientOf(id, server.env, name.includes("stall") ? { stallMs: 50 } : {});
    const failure = await failureOf(ask());
    expect(failure).toMatchObject({ lasting: false, message: expect.stringContaining(words) });
    expect(server.requests).toHaveLength(3);
    expect(await ask()).toMatchObject({ retries: 1, reply: { text: "Hi" } });
  });

  test("a server that never stops talking is cut off", async () => {
    const server = await serve((chat, { protocol }) => (response) => {
      const { body } =
        WIRES.find(({ name }) => name === protocol)?.write(chat, replyOf({ text: "word 😀".repeat(500) })) ?? {};
      const piece = `${String(body)
        .split("\n")
        .find((line) => line.includes("word"))}\n\n`;
      const talk = () => response.write(piece, (error) => error || setImmediate(talk));
      talk();
    });
    const { reply } = await clientOf(id, server.env, { settings: { max_tokens: 100 } })();
    expect([reply.finish, reply.text.length, reply.text.isWellFormed()]).toEqual(["length", 65_536, true]);
    expect(server.requests).toHaveLength(1);
  });

  test("an empty reply is the server's fault if it took no tokens, and the model's if it took one", async () => {
    const server = await serve((_, { index }) => ({ tokens: { input: 9, output: index < 3 ? 0 : 1 } }));
    const ask = clientOf(id, server.env);
    expect(await failureOf(ask())).toMatchObject({ lasting: false, message: expect.stringContaining("no tokens") });
    expect((await ask()).reply).toMatchObject({ text: "", finish: "stop" });
  });
});

describe("failures that last", () => {
  test.each([
    [401, "Unauthorized", "check OPENAI_API_KEY"],
    [403, "Forbidden", "check OPENAI_API_KEY"],
    [402, "Payment required", "Add credit"],
    [429, "insufficient_quota", "Add credit"],
    [429, "Rate limit reached on tokens per day (TPD): Limit 100000", "quota is renewed"],
    [429, "Rate limit exceeded: free-models-per-day", "quota is renewed"],
    [400, "You have reached your specified API usage limits", "quota is renewed"],
    [404, "The model `m` does not exist", `Check the model's name, "m"`],
    [404, "Not Found", "ends in /v1"],
    [400, "Unsupported value: 'temperature' does not support 0.2 with this model", "--temperature none"],
    [400, "Unsupported parameter: 'top_k' is not supported with this model", "--model-param KEY=null"],
  ])("%i %s is not retried, and names the fix", async (status, message, fix) => {
    const server = await serve(() => refuse(status, message));
    const failure = await failureOf(clientOf("openai/m", server.env)());
    expect(failure).toMatchObject({ lasting: true, message: expect.stringContaining(fix) });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ["PerDay", true],
    ["PerMinute", false],
  ])("Google's quota %s lasts: %s", async (span, lasting) => {
    const details = [{ violations: [{ quotaId: `GenerateRequests${span}PerProjectPerModel` }] }];
    const error = { code: 429, message: "You exceeded your current quota.", details };
    const server = await serve(() => (response) => sendJson(response, 429, { error }));
    expect((await failureOf(clientOf("gemini/gemini-2.5-pro", server.env)())).lasting).toBe(lasting);
  });

  test.each([
    [403, "Your input was flagged"],
    [504, "Gateway timeout"],
    [500, "CUDA error: out of memory"],
    [400, "'max_tokens' or 'max_completion_tokens' is too large: 8192"],
  ])("%i %s fails its own trial only", async (status, message) => {
    const server = await serve(() => refuse(status, message));
    expect((await failureOf(clientOf("openrouter/v/m", server.env)())).lasting).toBe(false);
  });

  test("a server that stays down is named", async () => {
    const server = await serve(() => "Hi");
    await server.close();
    expect(await failureOf(clientOf("ollama_chat/m", server.env)())).toMatchObject({
      lasting: true,
      message: `Cannot reach ${server.url} (ECONNREFUSED). Start the server, or correct OLLAMA_API_BASE. Tried 3 times.`,
    });
  });

  test("https to a plain server names the scheme", async () => {
    const { port } = await listen(() => {});
    const ask = clientOf("openai/m", {}, { endpoint: `https://127.0.0.1:${port}/v1` });
    expect((await failureOf(ask())).message).toContain("Write http://");
  });
});

describe("limits", () => {
  test("silence before the first byte is no stall, and only --request-timeout ends it", async () => {
    const server = await serve((_, { index }) => (response) => {
      response.flushHeaders();
      if (index === 0) setTimeout(() => response.end(STREAM), 300);
    });
    expect((await clientOf("openai/m", server.env, { stallMs: 100 })()).retries).toBe(0);
    const failure = await failureOf(clientOf("openai/m", server.env, { requestTimeout: 0.05 })());
    expect(failure.message).toContain("timed out after 0.05 s (--request-timeout)");
  });

  test("endless bytes that hold no reply end at the limit of size", async () => {
    const server = await serve(() => (response) => response.write(Buffer.alloc(2 ** 21, "x")));
    expect((await failureOf(clientOf("openai/m", server.env, { maxBytes: 2 ** 20 })())).message).toContain("1 MiB");
  });

  test.each([
    ["openai/m", events(delta("word ".repeat(2000)))],
    ["gemini/gemini-2.5-pro", events({ candidates: [{ content: { parts: [{ text: "word ".repeat(2000) }] } }] })],
  ])("with no limit on tokens, an endless reply of %s is cut off all the same", async (id, piece) => {
    const server = await serve(() => (response) => {
      const talk = () => response.write(piece, (error) => error || setImmediate(talk));
      talk();
    });
    const { reply } = await clientOf(id, server.env, { maxBytes: 2 ** 20 })();
    expect([reply.finish, reply.text.length]).toEqual(["length", 262_144]);
  });

  test("a stream that Ollama drops because the model loops was cut off, and any other was lost", async () => {
    const line = (content: string) => `${JSON.stringify({ message: { content }, done: false })}\n`;
    const server = await serve(
      (_, { index }) =>
        (response) =>
          response.end(index === 0 ? line("Hi") + line(" a").repeat(31) : line("=".repeat(80))),
    );
    const ask = clientOf("ollama_chat/m", server.env);
    expect((await ask()).reply).toMatchObject({ finish: "length", text: `Hi${" a".repeat(31)}` });
    expect((await failureOf(ask())).message).toContain("ended before the reply did");
  });

  test.each(["waits for the model", "waits to retry"])("an abort ends a request that %s", async (state) => {
    const stop = new AbortController();
    const server = await serve(() => (response) => {
      if (state === "waits to retry") refuse(500, "Oops")(response);
      setTimeout(() => stop.abort(new Error("Stopped")), 50);
    });
    const ask = clientOf("openai/m", server.env, { retryDelaysMs: [86_400_000] });
    await expect(ask({ signal: stop.signal })).rejects.toThrow("Stopped");
  });

  test("Retry-After comes before the backoff, and a wait of hours stops the model", async () => {
    const waits = ["0.01", "7200"];
    const server = await serve((_, { index }) =>
      refuse(index === 0 ? 402 : 429, "Later", { "retry-after": waits[index] }),
    );
    const failure = await failureOf(clientOf("openai/m", server.env)());
    expect(failure).toMatchObject({ lasting: true, message: expect.stringContaining("120 minutes") });
  });

  test.each([
    [{ "retry-after": "3" }, 3000],
    [{ "retry-after": "Thu, 01 Jan 1970 00:00:05 GMT" }, 4000],
    [{ "retry-after": "3", "retry-after-ms": "2500" }, 2500],
    [{ "retry-after": "soon" }, 0],
  ])("%j asks for %i ms", (headers: Record<string, string>, ms) => {
    expect(retryAfterMs((name) => headers[name], 1000)).toBe(ms);
  });

  test("PATCHBENCH_RETRY_DELAYS sets the backoff", () => {
    expect(retryDelaysMs({ PATCHBENCH_RETRY_DELAYS: "0, 0.5," })).toEqual([0, 500]);
    expect(retryDelaysMs({ PATCHBENCH_RETRY_DELAYS: "none" })).toEqual([]);
    expect(() => retryDelaysMs({ PATCHBENCH_RETRY_DELAYS: "1s" })).toThrow("such as 1,5,30");
  });
});

describe("secrets", () => {
  test.each([401, 500, 200])("a key echoed with status %i is in no message", async (status) => {
    const server = await serve(() => refuse(status, `\u001b[2JBad key ${DUMMY_KEY}, or sk-dummy-5f****4d36`));
    const { message } = await failureOf(clientOf("openai/m", server.env)());
    expect(message).toContain(" [2JBad key [redacted], or [redacted]");
  });

  test("a key that a stream spells out in pieces is in no returned byte", async () => {
    const stream = events(...[...`key ${DUMMY_KEY}`].map((piece) => delta(piece)), delta("", "stop"));
    const server = await serve(() => (response) => response.end(stream));
    expect((await clientOf("openai/m", server.env)()).reply.text).toBe("key [redacted]");
  });

  test("a key beside the reply, or in a refusal of a long prompt, is in no returned byte", async () => {
    const answers = [
      (response: ServerResponse) => response.end(`: ${DUMMY_KEY}\n\n${STREAM}`),
      refuse(400, `prompt is too long for ${DUMMY_KEY}`),
    ];
    const server = await serve((_, { index }) => answers[index] ?? "");
    const ask = clientOf("openai/m", server.env);
    const responses = [await ask(), await ask()];
    expect(responses.map(({ reply, body }) => [reply.finish, body.includes(DUMMY_KEY)])).toEqual([
      ["stop", false],
      ["context", false],
    ]);
  });

  test("a placeholder key does not change the model's code", async () => {
    const server = await serve(() => "def test(): pass");
    expect((await clientOf("openai/m", { ...server.env, OPENAI_API_KEY: "test" })()).reply.text).toBe(
      "def test(): pass",
    );
  });

  test("credentials in the address are sent, and in no message", async () => {
    const { port } = await listen((request, response) =>
      refuse(401, `${request.headers.authorization} hunter2 ${request.url}`)(response),
    );
    const ask = clientOf(
      "openai/m",
      {},
      { endpoint: `http://me:hunter2@127.0.0.1:${port}/v1?api-version=1&key=abcdef` },
    );
    expect((await failureOf(ask())).message).toContain(
      `http://127.0.0.1:${port}/v1 answered 401: Basic [redacted] [redacted] /v1/chat/completions?api-version=1&key=[redacted]`,
    );
  });

  test.each([401, 404, 500])("no token of the address's path or query is in the message for %i", async (status) => {
    const { port } = await listen((request, response) => refuse(status, `No route ${request.url}`)(response));
    const endpoint = `http://tok-user@127.0.0.1:${port}/tok-path/abc/v1?s=tok-query&tok-bare`;
    const { message } = await failureOf(clientOf("openai/m", {}, { endpoint })());
    expect(message).toContain(`http://127.0.0.1:${port}/[redacted]/[redacted]/v1 answered ${status}`);
    expect(message).not.toContain("tok-");
  });

  test("a redirect is not followed", async () => {
    const other = await serve(() => "Hi");
    const server = await serve(
      () => (response) => response.writeHead(307, { location: `${other.url}/v1/chat/completions` }).end(),
    );
    expect((await failureOf(clientOf("openai/m", server.env)())).message).toContain("Redirects are not followed");
    expect(other.requests).toEqual([]);
  });
});

test("plain http goes to the proxy without CONNECT, and loopback never does", async () => {
  const server = await serve(() => "Hi");
  const asked: unknown[] = [];
  const proxy = await listen((request, response) => {
    asked.push(request.url);
    response.end(STREAM);
  });
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, proxy.url);
  vi.stubEnv("no_proxy", "other.invalid");
  await clientOf("openai/m", server.env)();
  await clientOf("openai/m", server.env, { endpoint: "http://model.invalid/v1" })();
  expect([asked[0], server.requests.length]).toEqual(["http://model.invalid/v1/chat/completions", 1]);
});

describe("opening a model, which sends nothing", () => {
  test("a missing key is named, unless the server is local and no variable was chosen", async () => {
    await expect(open("sonnet", {})).rejects.toThrow(
      "needs a key for https://api.anthropic.com. Set ANTHROPIC_API_KEY.",
    );
    const local = { endpoint: (await serve(() => "")).url };
    expect((await open("sonnet", {}, local)).endpoint).toMatchObject({ local: true, modelName: "claude-sonnet-4-5" });
    await expect(open("sonnet", {}, { ...local, keyVariable: "MINE" })).rejects.toThrow("Set MINE.");
  });

  test("LM Studio with no address is not looked for at OpenAI", async () => {
    await expect(open("lm_studio/m", { LM_STUDIO_API_KEY: "k" })).rejects.toThrow("Set LM_STUDIO_API_BASE.");
  });

  test("a provider that needs another package says how to install it", async () => {
    const opened = open(
      "bedrock/anthropic.claude-3-haiku-20240307-v1:0",
      {},
      { endpoint: (await serve(() => "")).url },
    );
    await expect(opened).rejects.toThrow("-m pip install boto3");
  });
});

/** Checks a server that answers these paths, and 404 to the rest. */
async function checkRoutes(id: string, routes: Record<string, [number, unknown]>, path = "/v1") {
  const { url } = await listen((request, response) =>
    sendJson(response, ...(routes[request.url ?? ""] ?? [404, "Not Found"])),
  );
  return check(id, { OPENAI_API_KEY: DUMMY_KEY, OPENROUTER_API_KEY: DUMMY_KEY }, url + path);
}

describe.each(["openai", "ollama_chat", "anthropic", "openrouter"])("the check of %s before a run", (prefix) => {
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
