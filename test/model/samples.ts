import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { type EndpointOverrides, resolveEndpoint } from "../../src/model/endpoint.js";
import { type LiveOptions, liveSource } from "../../src/model/live.js";
import { PROTOCOL_BY_NAME } from "../../src/model/protocols.js";
import { providerOf } from "../../src/model/provider.js";
import { EndpointError, type Reply } from "../../src/model/types.js";
import type { Model } from "../../src/schema/job.js";
import { startModelServer } from "../support/model-server.js";

export const MODEL_IDS = ["openai/m", "ollama_chat/m", "anthropic/m"];

export function modelOf(id: string, changes: Partial<Model> = {}): Model {
  return { name: id, id, temperature: 0.2, maxTokens: 100, context: 4096, params: {}, ...changes };
}

export function replyOf(changes: Partial<Reply> = {}): Reply {
  return { text: "done", reasoning: "", finish: "stop", tokens: { input: 7, output: 3 }, servedModel: "m", ...changes };
}

export function events(...documents: unknown[]): string {
  return documents.map((each) => `data: ${typeof each === "string" ? each : JSON.stringify(each)}\n\n`).join("");
}

export function delta(content: string, finish_reason: string | null = null) {
  return { choices: [{ index: 0, delta: { content }, finish_reason }] };
}

/** A scripted model that ends with the test. */
export async function serve(...args: Parameters<typeof startModelServer>) {
  const server = await startModelServer(...args);
  onTestFinished(server.close);
  return server;
}

/** Any server on loopback, which ends with the test. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}` };
}

/** A client of the live source, which retries twice without waiting. */
export function clientOf(id: string, env: Record<string, string>, options: LiveOptions & EndpointOverrides = {}) {
  const model = modelOf(id);
  const protocol = PROTOCOL_BY_NAME[providerOf(id).protocol];
  const source = liveSource(resolveEndpoint(model, options, env), { retryDelaysMs: [0, 0], ...options });
  const usual = protocol.writeRequest(model, 1, [{ role: "user", content: "Hello" }]);
  return async ({ body = usual, signal = new AbortController().signal } = {}) => {
    const response = await source({ protocol: protocol.name, body, headers: {} }, signal);
    return { ...response, sent: body, reply: protocol.readReply(response) };
  };
}

export async function failureOf(promise: Promise<unknown>): Promise<EndpointError> {
  const outcome = await promise.catch((error) => error);
  if (outcome instanceof EndpointError) return outcome;
  throw new Error(`Expected an EndpointError, and got ${outcome}`);
}
