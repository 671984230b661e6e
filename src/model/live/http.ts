import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { type Endpoint, NO_KEY } from "./endpoint.js";
import { isLoopback } from "./hosts.js";

export interface HttpRequest {
  url: string;
  /** A request with a body is a POST. */
  body?: Buffer;
  headers: Record<string, string>;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  header(name: string): string | undefined;
  /** Decompressed. */
  body: AsyncIterable<Buffer>;
}

const CONNECTION_HEADERS = /^(host|connection|content-length|transfer-encoding|accept-encoding)$/i;

/** Sends one request. A redirect is returned, not followed: it could lead the key to another host. */
export async function send(endpoint: Endpoint, outgoing: HttpRequest): Promise<Incoming> {
  const { request } = await import("undici");
  const url = new URL(outgoing.url);
  if (endpoint.query) url.search = url.search ? `${url.search}&${endpoint.query.slice(1)}` : endpoint.query;
  const response = await request(url, {
    method: outgoing.body ? "POST" : "GET",
    body: outgoing.body,
    headers: headersOf(outgoing, endpoint),
    signal: outgoing.signal,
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

/** litellm's headers, but for those that belong to the connection, and a key that only stands in for none. */
function headersOf({ headers }: HttpRequest, { credentials }: Endpoint): Record<string, string> {
  const kept = Object.entries(headers).filter(
    ([name, value]) => !CONNECTION_HEADERS.test(name) && !value.includes(NO_KEY),
  );
  const basic = credentials && { authorization: `Basic ${Buffer.from(credentials).toString("base64")}` };
  return { ...Object.fromEntries(kept), "accept-encoding": "gzip, br", ...basic };
}

const dispatchers = new Map<string, Dispatcher>();

/** Plain http goes to a proxy as it is, since many proxies allow CONNECT only to port 443. */
async function dispatcherFor(url: URL): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const { env } = process;
  const httpProxy = withScheme(env.http_proxy || env.HTTP_PROXY);
  const httpsProxy = withScheme(env.https_proxy || env.HTTPS_PROXY);
  const direct = isLoopback(url.hostname) || !(url.protocol === "https:" ? httpsProxy || httpProxy : httpProxy);
  const route = direct ? "direct" : `${httpProxy} ${httpsProxy}`;
  const dispatcher =
    dispatchers.get(route) ??
    (direct ? new Agent() : new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false }));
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
