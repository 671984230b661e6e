import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { EndpointError, type Reply } from "../../src/model/types.js";
import { startModelServer } from "../support/model-server.js";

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

export async function failureOf(promise: Promise<unknown>): Promise<EndpointError> {
  const outcome = await promise.catch((error) => error);
  if (outcome instanceof EndpointError) return outcome;
  throw new Error(`Expected an EndpointError, and got ${outcome}`);
}
