import type { ServerResponse } from "node:http";
import { connect } from "node:net";
import { setImmediate as tick } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { retryAfterMs, retryDelaysMs } from "../../src/model/backoff.js";
import { PROTOCOL_BY_NAME } from "../../src/model/protocols.js";
import { DUMMY_KEY, sendJson } from "../support/model-server.js";
import { clientOf, delta, events, failureOf, listen, MODEL_IDS, replyOf, serve } from "./samples.js";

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
  ])("%s is sent the exact bytes, and its own key", async (id, header, value) => {
    const server = await serve(() => "Hi");
    const { sent, reply, retries } = await clientOf(id, server.env)();
    expect([reply.text, retries]).toEqual(["Hi", 0]);
    expect(server.requests.map(({ body, headers }) => [body, headers[header]])).toEqual([[sent, value]]);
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

  test("a server that ignores `stream` is passed on as the stream that was asked for", async () => {
    const server = await serve(
      () => (response) => sendJson(response, 200, { choices: [{ message: { content: "Hi" } }] }),
    );
    expect(await clientOf("openai/m", server.env)()).toMatchObject({
      contentType: "text/event-stream",
      reply: { text: "Hi" },
    });
  });
});

describe("usage", () => {
  const body = Buffer.from('{"model": "m", "messages": [{"role": "user", "content": "é}"}], "stream": true}');

  test("it is asked for with every other byte kept", async () => {
    const server = await serve(() => "Hi");
    await clientOf("openai/m", server.env)({ body });
    expect(server.requests[0]?.body.toString()).toBe(
      `${body.subarray(0, -1)},"stream_options":{"include_usage":true}}`,
    );
  });

  test("a server that refuses the field gets the untouched request from then on", async () => {
    const server = await serve((_, request) =>
      request.body.includes("stream_options") ? refuse(422, "Extra input") : "Hi",
    );
    const ask = clientOf("openai/m", server.env, { retryDelaysMs: [] });
    expect([(await ask({ body })).retries, (await ask({ body })).retries]).toEqual([0, 0]);
    expect(server.requests.map((request) => request.body.equals(body))).toEqual([false, true, true]);
    expect((await ask()).reply.text).toBe("Hi");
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
      const { body } = PROTOCOL_BY_NAME[protocol].writeReply(chat, replyOf({ text: "word 😀".repeat(500) }));
      const piece = `${body
        .toString()
        .split("\n")
        .find((line) => line.includes("word"))}\n\n`;
      const talk = () => response.write(piece, (error) => error || setImmediate(talk));
      talk();
    });
    const { reply } = await clientOf(id, server.env)();
    expect([reply.finish, reply.text.length, reply.text.isWellFormed()]).toEqual(["length", 65_536, true]);
    expect(server.requests).toHaveLength(1);
  });
});

describe("failures that last", () => {
  test.each([
    [401, "Unauthorized", "check OPENAI_API_KEY"],
    [403, "Forbidden", "check OPENAI_API_KEY"],
    [402, "Payment required", "Add credit"],
    [429, "insufficient_quota", "Add credit"],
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

  test("a flagged prompt fails its own trial only", async () => {
    const server = await serve(() => refuse(403, "Your input was flagged"));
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

  test("a redirect is not followed", async () => {
    const other = await serve(() => "Hi");
    const server = await serve(
      () => (response) => response.writeHead(307, { location: `${other.url}/v1/chat/completions` }).end(),
    );
    expect((await failureOf(clientOf("openai/m", server.env)())).message).toContain("Redirects are not followed");
    expect(other.requests).toEqual([]);
  });
});

test("a remote host is reached through the HTTP proxy, and loopback never is", async () => {
  const server = await serve(() => "Hi");
  const tunnels: unknown[] = [];
  const proxy = await listen(() => {});
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, proxy.url);
  vi.stubEnv("no_proxy", "other.invalid");
  await clientOf("openai/m", server.env)();
  await clientOf("openai/m", server.env, { endpoint: "http://model.invalid/v1" })();
  expect([tunnels, server.requests.length]).toEqual([["model.invalid:80"], 2]);
});
