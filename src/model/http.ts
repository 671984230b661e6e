import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import type { Endpoint } from "./endpoint.js";
import { isLoopback } from "./hosts.js";
import type { Protocol } from "./types.js";

export interface Call {
  url: string;
  /** A call with a body is a POST. */
  body?: Buffer;
  headers?: Record<string, string>;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  header(name: string): string | undefined;
  /** Decompressed. */
  body: AsyncIterable<Buffer>;
}

/** Sends one request with the endpoint's key. A redirect is returned, not followed: it could lead the key to another host. */
export async function send(endpoint: Endpoint, protocol: Protocol, call: Call): Promise<Incoming> {
  const { request } = await import("undici");
  const url = new URL(call.url + (endpoint.query ?? ""));
  const response = await request(url, {
    method: call.body ? "POST" : "GET",
    body: call.body,
    headers: {
      "user-agent": "patchbench",
      "accept-encoding": "gzip, br",
      ...(call.body && { "content-type": "application/json" }),
      ...protocol.headers(endpoint.key),
      ...call.headers,
      ...(endpoint.credentials && { authorization: `Basic ${Buffer.from(endpoint.credentials).toString("base64")}` }),
    },
    signal: call.signal,
    dispatcher: await dispatcherFor(url),
    // A slow local model exceeds undici's 300 s on a long prompt.
    headersTimeout: 0,
    bodyTimeout: 0,
    // A kept connection that the server has since closed would fail the next request. A new one costs little beside a reply.
    reset: true,
  });
  const header = (name: string) => [response.headers[name]].flat()[0];
  return { status: response.statusCode, header, body: decompressed(response.body, header("content-encoding")) };
}

const dispatchers = new Map<string, Dispatcher>();

async function dispatcherFor(url: URL): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const { env } = process;
  const httpProxy = withScheme(env.http_proxy || env.HTTP_PROXY);
  const httpsProxy = withScheme(env.https_proxy || env.HTTPS_PROXY);
  const direct = isLoopback(url.hostname) || !(url.protocol === "https:" ? httpsProxy || httpProxy : httpProxy);
  const route = direct ? "direct" : `${httpProxy} ${httpsProxy}`;
  const dispatcher =
    dispatchers.get(route) ?? (direct ? new Agent() : new EnvHttpProxyAgent({ httpProxy, httpsProxy }));
  dispatchers.set(route, dispatcher);
  return dispatcher;
}

function withScheme(proxy = ""): string {
  return proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
}

const DECODERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  "x-gzip": createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

function decompressed(body: Readable, encoding = ""): Readable {
  const decoder = DECODERS[encoding.trim().toLowerCase()];
  // An error on either side destroys the decoder, and so reaches whoever reads from it.
  return decoder ? pipeline(body, decoder(), () => {}) : body;
}
