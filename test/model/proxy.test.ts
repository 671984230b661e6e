import { once } from "node:events";
import { existsSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeReply } from "../../src/model/protocols/write-reply.js";
import { MAX_REQUEST_BYTES, Proxy as ModelProxy, type ProxyHandlers } from "../../src/model/proxy.js";
import { folderWith } from "../support/folders.js";
import { replyOf } from "./samples.js";

const CHAT = { model: "m", messages: [], stream: true };

async function start() {
  const socketPath = join(folderWith(), "s");
  const proxy = await ModelProxy.listen(socketPath);
  onTestFinished(() => proxy.close());
  async function post(path: string, body: string | Buffer = JSON.stringify(CHAT)) {
    const sent = request({ socketPath, path, method: "POST" }).end(body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    return { status: response.statusCode, type: response.headers["content-type"], body: await text(response) };
  }
  const reply = vi.fn<ProxyHandlers["reply"]>(async () => writeReply(CHAT, replyOf()));
  return { proxy, post, reply, socketPath };
}

test("a call reaches the source, and its response comes back byte for byte", async () => {
  const { proxy, post, reply } = await start();
  const call = { ...CHAT, messages: [{ role: "user", content: "é" }], top_p: 0.5 };
  const response = await post(`${proxy.open({ reply }).prefix}/completion`, JSON.stringify(call));
  const written = writeReply(CHAT, replyOf());
  expect(response).toEqual({ status: 200, type: written.contentType, body: written.body.toString() });
  expect(reply.mock.calls[0]?.[0]).toEqual(call);
});

test("a call that holds more than text never reaches the source", async () => {
  const { proxy, post, reply } = await start();
  const messages = [{ role: "user", content: [{ type: "image_url", image_url: { url: "picture.png" } }] }];
  const response = await post(`${proxy.open({ reply }).prefix}/completion`, JSON.stringify({ ...CHAT, messages }));
  expect([response.status, reply.mock.calls]).toEqual([400, []]);
});

test("only an open session's token is answered", async () => {
  const { proxy, post, reply } = await start();
  const open = proxy.open({ reply });
  const closed = proxy.open({ reply });
  closed.close();
  for (const prefix of ["", "/", "/guess", closed.prefix, `${open.prefix}0`, `/x${open.prefix}`]) {
    expect((await post(`${prefix}/completion`)).status).toBe(403);
  }
  expect((await post(`${open.prefix}/api/pull`)).status).toBe(404);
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
  const response = await post(`${proxy.open({ reply }).prefix}/completion`, Buffer.alloc(MAX_REQUEST_BYTES + 1));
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
  const response = await post(`${session.prefix}/completion`);
  expect(response).toMatchObject({ status: 400, body: expect.not.stringContaining("rate limit") });
});

test("closing the proxy does not wait for a reply, and removes its socket", async () => {
  const { proxy, post, reply, socketPath } = await start();
  reply.mockReturnValue(new Promise(() => {}));
  const pending = post(`${proxy.open({ reply }).prefix}/completion`).catch(() => "hung up");
  await expect.poll(() => reply.mock.calls.length, { timeout: 60_000 }).toBe(1);
  await proxy.close();
  expect([await pending, reply.mock.calls[0]?.[1].aborted, existsSync(socketPath)]).toEqual(["hung up", true, false]);
});
