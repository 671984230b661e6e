import type { HttpResponse } from "../types.js";
import type { Endpoint } from "./endpoint.js";
import { send } from "./http.js";

const PATIENCE_MS = 15_000;
const MAX_BYTES = 16 * 2 ** 20;

/** Asks a server something that costs no tokens. With a document it is a POST. Throws if there is no whole response. */
export async function sideRequest(endpoint: Endpoint, url: string, document?: object): Promise<HttpResponse> {
  const { status, header, body } = await send(endpoint, {
    url,
    headers: endpoint.headers,
    body: document && Buffer.from(JSON.stringify(document)),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`the response passed ${MAX_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return { status, contentType: header("content-type") ?? "", body: Buffer.concat(chunks) };
}
