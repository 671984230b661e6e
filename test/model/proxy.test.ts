import { once } from "node:events";
import { existsSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { PROTOCOL_BY_NAME } from "../../src/model/protocols.js";
import { MAX_REQUEST_BYTES, Proxy as ModelProxy } from "../../src/model/proxy.js";
import type { ReplySource } from "../../src/model/types.js";
import { folderWith } from "../support/folders.js";
import { replyOf } from "./samples.js";

const CHAT = { model: "m", messages: [], stream: true };

async function start() {
  const socketPath = join(folderWith(), "s");
  const proxy = await ModelProxy.listen(socketPath);
  onTestFinished(() => proxy.close());
  async function post(path: string, body: string | Buffer = "{}", headers = {}) {
    const sent = request({ socketPath, path, method: "POST", headers }).end(body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    return { status: response.statusCode, type: response.headers["content-type"], body: await text(response) };
  }
  const reply = vi.fn<ReplySource>(async ({ protocol }) => PROTOCOL_BY_NAME[protocol].writeReply(CHAT, replyOf()));
  return { proxy, post, reply, socketPath };
}

test.each([
  ["/v1/chat/completions", "openai"],
  ["/api/v1/chat/completions", "openai"],
  ["/api/chat", "ollama"],
  ["/v1/messages?beta=true", "anthropic"],
] as const)("%s passes the same bytes both ways, without the client's key", async (path, protocol) => {
  const { proxy, post, reply } = await start();
  const headers = { authorization: "Bearer x", "x-api-key": "x", "anthropic-beta": "b" };
  const response = await post(proxy.open({ reply }).prefix + path, '{"a":  "é"}', headers);
  const written = PROTOCOL_BY_NAME[protocol].writeReply(CHAT, replyOf());
  expect(response).toEqual({ status: 200, type: written.contentType, body: written.body.toString() });
  expect(reply.mock.calls[0]?.[0]).toEqual({
    protocol,
    body: Buffer.from('{"a":  "é"}'),
    headers: { "anthropic-beta": "b" },
  });
});

test("only an open session's token is answered", async () => {
  const { proxy, post, reply } = await start();
  const open = proxy.open({ reply });
  const closed = proxy.open({ reply });
  closed.close();
  for (const prefix of ["", "/", "/guess", closed.prefix, `${open.prefix}0`, `/x${open.prefix}`]) {
    expect((await post(`${prefix}/api/chat`)).status).toBe(403);
  }
  expect((await post(`${open.prefix}/api/pull`)).status).toBe(404);
  expect(reply).not.toHaveBeenCalled();
});

test("Ollama's side requests are answered without the source", async () => {
  const { proxy, post, reply } = await start();
  const { prefix } = proxy.open({ reply, context: 8192 });
  for (const path of ["/api/show", "/api/chat/api/show"]) {
    expect(JSON.parse((await post(prefix + path)).body).model_info).toEqual({ "general.context_length": 8192 });
  }
  expect(reply).not.toHaveBeenCalled();
});

test("the visible tests answer 200 or 422 with their output", async () => {
  const { proxy, post, reply } = await start();
  for (const [passed, status] of [
    [true, 200],
    [false, 422],
  ] as const) {
    const { prefix } = proxy.open({ reply, runTests: async () => ({ passed, output: "é\n" }) });
    expect(await post(`${prefix}/run-tests`)).toEqual({ status, type: "text/plain; charset=utf-8", body: "é\n" });
  }
  expect((await post(`${proxy.open({ reply }).prefix}/run-tests`)).status).toBe(404);
});

test("a request past the limit of size never reaches the source", async () => {
  const { proxy, post, reply } = await start();
  const response = await post(`${proxy.open({ reply }).prefix}/v1/messages`, Buffer.alloc(MAX_REQUEST_BYTES + 1));
  expect(response).toMatchObject({ status: 400, body: expect.stringContaining("32 MiB") });
  expect(reply).not.toHaveBeenCalled();
});

test("closing a session aborts its request, which is refused without the reason", async () => {
  const { proxy, post } = await start();
  const session = proxy.open({
    async reply(_, signal) {
      setImmediate(session.close);
      await once(signal, "abort");
      throw new Error("rate limit");
    },
  });
  const response = await post(`${session.prefix}/v1/chat/completions`);
  expect(response).toMatchObject({ status: 400, body: expect.not.stringContaining("rate limit") });
});

test("closing the proxy does not wait for a reply, and removes its socket", async () => {
  const { proxy, post, reply, socketPath } = await start();
  reply.mockReturnValue(new Promise(() => {}));
  const pending = post(`${proxy.open({ reply }).prefix}/api/chat`).catch(() => "hung up");
  await expect.poll(() => reply.mock.calls.length, { timeout: 60_000 }).toBe(1);
  await proxy.close();
  expect([await pending, reply.mock.calls[0]?.[1].aborted, existsSync(socketPath)]).toEqual(["hung up", true, false]);
});
