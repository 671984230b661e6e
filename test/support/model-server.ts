import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { PROTOCOL_BY_NAME } from "../../src/model/protocols.js";
import type { Chat, Reply } from "../../src/model/types.js";
import type { ProtocolName } from "../../src/schema/recording.js";

export interface ModelRequest {
  protocol: ProtocolName;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** Counted from 0, over the chat requests. */
  index: number;
  chat: Chat;
}

/** A reply's text, a part of a reply, or a function that writes the response itself, to play a faulty server. */
export type Answer = string | Partial<Reply> | ((response: ServerResponse) => void);

export interface ModelServer {
  url: string;
  /** Points every provider at this server, with dummy keys. */
  env: Record<string, string>;
  /** The chat requests so far. */
  requests: ModelRequest[];
  close(): Promise<void>;
}

export interface ModelServerOptions {
  /** The models that it has; it refuses others. Without this it takes any name, as llama.cpp does. */
  models?: string[];
  /** For a server that comes back after `close`. */
  port?: number;
}

export const DUMMY_KEY = "sk-dummy-5f2c9e71b8a04d36";

/** A scripted model on loopback that speaks all three protocols. */
export async function startModelServer(
  answer: (chat: Chat, request: ModelRequest) => Answer | Promise<Answer>,
  { models, port = 0 }: ModelServerOptions = {},
): Promise<ModelServer> {
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const path = incoming.url?.split("?")[0] ?? "";
    const body = await buffer(incoming);
    if (incoming.method === "GET") return listModels(path, models, response);
    const protocol = Object.values(PROTOCOL_BY_NAME).find(({ chatPath }) => path.endsWith(chatPath));
    if (!protocol && !path.endsWith("/api/show")) return sendJson(response, 404, { error: "page not found" });
    const { model, name = model, messages } = JSON.parse(body.toString());
    if (models && !models.includes(name) && !models.includes(`${name}:latest`)) {
      return sendJson(response, 404, { error: `model '${name}' not found` });
    }
    if (!protocol) return sendJson(response, 200, { template: "", model_info: {} });
    if (!messages?.length) return sendJson(response, 400, { error: "messages is required" });

    const chat = protocol.readRequest(body);
    const request = { protocol: protocol.name, headers: incoming.headers, body, index: requests.length, chat };
    requests.push(request);
    const given = await answer(chat, request);
    if (typeof given === "function") return given(response);
    const written = protocol.writeReply(chat, replyOf(chat, typeof given === "string" ? { text: given } : given));
    response.writeHead(written.status, { "content-type": written.contentType }).end(written.body);
  }

  const server = createServer((incoming, response) => {
    // A 400 is not retried, so a fault in a test's own script shows at once.
    serve(incoming, response).catch((error) =>
      response.headersSent ? response.destroy() : sendJson(response, 400, { error: `model server: ${error}` }),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: {
      OPENAI_API_BASE: `${url}/v1`,
      OPENAI_API_KEY: DUMMY_KEY,
      OLLAMA_API_BASE: url,
      ANTHROPIC_API_BASE: url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      OPENROUTER_API_BASE: `${url}/api/v1`,
      OPENROUTER_API_KEY: DUMMY_KEY,
    },
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export function sendJson(response: ServerResponse, status: number, document: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(document));
}

function replyOf(chat: Chat, given: Partial<Reply>): Reply {
  const count = (text: string) => Math.ceil(text.length / 3);
  const input = count(chat.messages.map(({ content }) => content).join("\n"));
  return { text: "", reasoning: "", finish: "stop", tokens: { input, output: count(given.text ?? "") }, ...given };
}

function listModels(path: string, models: string[] | undefined, response: ServerResponse): void {
  const names = models ?? ["scripted"];
  if (path.endsWith("/models")) sendJson(response, 200, { data: names.map((id) => ({ id })) });
  else if (path === "/api/tags") sendJson(response, 200, { models: names.map((name) => ({ name })) });
  else sendJson(response, 404, { error: "page not found" });
}
