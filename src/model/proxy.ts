import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { z } from "zod";
import { messageOf } from "../base/errors.js";
import { readReply } from "./protocols/read-reply.js";
import { inShapeAskedFor } from "./protocols/write-reply.js";
import type { Call, EncodedReply, HttpResponse } from "./types.js";

export interface ProxyHandlers {
  reply(call: Call, signal: AbortSignal): Promise<EncodedReply>;
  runTests?: () => Promise<{ passed: boolean; output: string }>;
  /** Answers the repair's hook inside Aider. */
  repair?: (question: Buffer) => Promise<string>;
}

export interface ProxySession {
  /** `/TOKEN`, with which the path of each of the session's requests starts. */
  prefix: string;
  close(): void;
}

interface Session extends ProxyHandlers {
  closed: AbortController;
}

type ProxyResponse = HttpResponse & Partial<Pick<EncodedReply, "protocol">>;

export const MAX_REQUEST_BYTES = 32 * 2 ** 20;

/** The statuses that `model_relay.py` turns into litellm's errors. */
const TOO_LONG = 413;
const NO_REPLY = 400;

// A part that is not text, such as the address of an image, would make litellm fetch it from outside the sandbox.
const textPartSchema = z.object({ type: z.literal("text"), text: z.string() }).catchall(z.json());
const messageSchema = z.object({ role: z.string(), content: z.union([z.string(), z.array(textPartSchema)]) });
const callSchema = z
  .object({ model: z.string(), messages: z.array(messageSchema.catchall(z.json())), stream: z.boolean() })
  .catchall(z.json());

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

  async #route(request: IncomingMessage): Promise<ProxyResponse> {
    const [, prefix = "", path = ""] = /^(\/[^/?]*)([^?]*)/.exec(request.url ?? "") ?? [];
    const session = this.#sessions.get(prefix);
    if (!session) return textResponse(403, "This proxy answers only its own trials.");
    const body = await readBody(request);
    if (session.closed.signal.aborted) return textResponse(403, "This trial is over.");
    if (!body) return textResponse(NO_REPLY, `The request is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`);

    if (request.method === "POST") {
      if (path === "/completion") return complete(session, body);
      if (path === "/run-tests" && session.runTests) return runTests(session.runTests);
      if (path === "/repair" && session.repair) return textResponse(200, await session.repair(body));
    }
    return textResponse(404, `The proxy does not serve ${request.method} ${path}.`);
  }
}

async function complete(session: Session, body: Buffer): Promise<ProxyResponse> {
  try {
    const call = callSchema.parse(JSON.parse(body.toString()));
    const response = await session.reply(call, session.closed.signal);
    if (readReply(response).finish === "context") return textResponse(TOO_LONG, "The prompt does not fit the context.");
    return inShapeAskedFor(call, response);
  } catch (error) {
    if (error instanceof z.ZodError) return textResponse(NO_REPLY, "patchbench sends only text to a model.");
    // The reason stays outside the sandbox, since it may name the server.
    return textResponse(NO_REPLY, "patchbench has no reply to this request.");
  }
}

async function runTests(run: NonNullable<ProxyHandlers["runTests"]>): Promise<ProxyResponse> {
  try {
    const { passed, output } = await run();
    return textResponse(passed ? 200 : 422, output);
  } catch (error) {
    return textResponse(500, messageOf(error));
  }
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

function textResponse(status: number, text: string): ProxyResponse {
  return { status, contentType: "text/plain; charset=utf-8", body: Buffer.from(text) };
}

function respond(response: ServerResponse, { status, contentType, body, protocol }: ProxyResponse): void {
  if (protocol) response.setHeader("x-protocol", protocol);
  response.writeHead(status, { "content-type": contentType, "content-length": body.length }).end(body);
}
