import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { messageOf } from "../base/errors.js";
import type { ProtocolName } from "../schema/recording.js";
import { PROTOCOL_BY_NAME } from "./protocols.js";
import type { Protocol, RawResponse, ReplySource } from "./types.js";
import { jsonResponse } from "./write-reply.js";

export interface ProxyHandlers {
  reply: ReplySource;
  runTests?: () => Promise<{ passed: boolean; output: string }>;
  /** Answers the repair's hook inside Aider. */
  repair?: (question: Buffer) => Promise<string>;
  /** The context that Ollama's `/api/show` reports. */
  context?: number;
}

export interface ProxySession {
  /** `/TOKEN`, with which the path of each of the session's requests starts. */
  prefix: string;
  close(): void;
}

interface Session extends ProxyHandlers {
  closed: AbortController;
}

export const MAX_REQUEST_BYTES = 32 * 2 ** 20;

const CHAT_PATHS: [string, ProtocolName][] = [
  ["/chat/completions", "openai"],
  ["/api/chat", "ollama"],
  ["/v1/messages", "anthropic"],
];

/** The headers that change an answer. No other leaves the sandbox. */
const PASSED_HEADERS = ["anthropic-version", "anthropic-beta"];

/** All that Aider can reach from its sandbox. Each trial opens a session, and only an open session is answered. */
// biome-ignore lint/suspicious/noShadowRestrictedNames: no module here uses the built-in Proxy.
export class Proxy {
  readonly #sessions = new Map<string, Session>();
  readonly #server: Server = createServer(
    { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 },
    (request, response) => {
      this.#route(request).then(
        (answer) => respond(response, answer),
        () => response.destroy(),
      );
    },
  );

  private constructor() {}

  static async listen(socketPath: string): Promise<Proxy> {
    const proxy = new Proxy();
    await once(proxy.#server.listen(socketPath), "listening");
    return proxy;
  }

  open(handlers: ProxyHandlers): ProxySession {
    const prefix = `/${randomBytes(16).toString("hex")}`;
    const closed = new AbortController();
    this.#sessions.set(prefix, { ...handlers, closed });
    return {
      prefix,
      close: () => {
        this.#sessions.delete(prefix);
        closed.abort();
      },
    };
  }

  async close(): Promise<void> {
    for (const { closed } of this.#sessions.values()) closed.abort();
    this.#sessions.clear();
    const stopped = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await stopped;
  }

  async #route(request: IncomingMessage): Promise<RawResponse> {
    const [, prefix = "", path = ""] = /^(\/[^/?]*)([^?]*)/.exec(request.url ?? "") ?? [];
    const session = this.#sessions.get(prefix);
    if (!session) return textResponse(403, "This proxy answers only its own trials.");
    const body = await readBody(request);
    if (session.closed.signal.aborted) return textResponse(403, "This trial is over.");

    if (request.method === "POST") {
      if (path === "/run-tests" && session.runTests) return runTests(session.runTests);
      if (path === "/repair" && session.repair && body) return textResponse(200, await session.repair(body));
      if (path.endsWith("/api/show")) return showModel(session.context);
      const protocol = CHAT_PATHS.find(([suffix]) => path.endsWith(suffix))?.[1];
      if (protocol) return chat(session, protocol, request, body);
    }
    return textResponse(404, `The proxy does not serve ${request.method} ${path}.`);
  }
}

async function chat(
  session: Session,
  name: ProtocolName,
  request: IncomingMessage,
  body: Buffer | undefined,
): Promise<RawResponse> {
  const protocol = PROTOCOL_BY_NAME[name];
  if (!body) return protocol.writeRefusal(`The request is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`);
  const headers = Object.fromEntries(
    PASSED_HEADERS.flatMap((header) => (request.headers[header] ? [[header, String(request.headers[header])]] : [])),
  );
  try {
    const response = await session.reply({ protocol: name, body, headers }, session.closed.signal);
    return wouldBeRetried(response, protocol)
      ? protocol.writeRefusal("The prompt does not fit the context.")
      : response;
  } catch {
    // The reason stays with the source: litellm reads an error's words, and retries on some, such as "rate limit".
    return protocol.writeRefusal("patchbench has no reply to this request.");
  }
}

/** Aider repeats a prompt that is too long for over a minute, unless it is refused with a plain 400 by other than Ollama. */
function wouldBeRetried(response: RawResponse, protocol: Protocol): boolean {
  if (response.status === 400 && protocol.name !== "ollama") return false;
  return protocol.readReply(response).finish === "context";
}

async function runTests(run: NonNullable<ProxyHandlers["runTests"]>): Promise<RawResponse> {
  try {
    const { passed, output } = await run();
    return textResponse(passed ? 200 : 422, output);
  } catch (error) {
    return textResponse(500, messageOf(error));
  }
}

/** litellm reads only the context, and whether the template mentions tools. Asking the server would make replays differ. */
function showModel(context: number | undefined): RawResponse {
  return jsonResponse({ template: "", model_info: { "general.context_length": context } });
}

/** Nothing for a body past the limit. It is still read to its end, or the client would miss the answer. */
async function readBody(request: AsyncIterable<Buffer>): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  return size <= MAX_REQUEST_BYTES ? Buffer.concat(chunks) : undefined;
}

function textResponse(status: number, text: string): RawResponse {
  return { status, contentType: "text/plain; charset=utf-8", body: Buffer.from(text) };
}

function respond(response: ServerResponse, { status, contentType, body }: RawResponse): void {
  response.writeHead(status, { "content-type": contentType, "content-length": body.length }).end(body);
}
