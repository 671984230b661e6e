import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Chat, Reply } from "../../src/model/types.js";
import { type WireName, wireAt } from "./providers/wires.js";

export interface ModelRequest {
  protocol: WireName;
  /** With its query. */
  path: string;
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
  /** Documents for paths that are no chat, such as `/props`, by how the path ends. With none, it states a vast context. */
  pages?: Record<string, unknown>;
}

export const DUMMY_KEY = "sk-dummy-5f2c9e71b8a04d36";

export const VAST_CONTEXT = { default_generation_settings: { n_ctx: 10_000_000 } };

/** A scripted model on loopback that speaks the protocols of OpenAI, Ollama, Anthropic and Gemini. */
export async function startModelServer(
  answer: (chat: Chat, request: ModelRequest) => Answer | Promise<Answer>,
  { models, port = 0, pages }: ModelServerOptions = {},
): Promise<ModelServer> {
  const statesContext = pages === undefined;
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const path = incoming.url?.split("?")[0] ?? "";
    const body = await buffer(incoming);
    const page = Object.entries(pages ?? {}).find(([ending]) => path.endsWith(ending));
    if (page) return sendJson(response, 200, page[1]);
    if (incoming.method === "GET") return listModels(path, models, statesContext, response);
    const wire = wireAt(path);
    if (!wire && !path.endsWith("/api/show")) return sendJson(response, 404, { error: "page not found" });
    const fields = JSON.parse(body.toString());
    const name = fields.name ?? fields.model;
    if (models && !models.includes(name) && !models.includes(`${name}:latest`)) {
      return sendJson(response, 404, { error: `model '${name}' not found` });
    }
    if (!wire) return sendJson(response, 200, { template: "", model_info: {} });
    const chat = wire.read(fields, path);
    if (chat.messages.length === 0) return sendJson(response, 400, { error: "messages is required" });

    const { headers, url = "" } = incoming;
    const request = { protocol: wire.name, path: url, headers, body, index: requests.length, chat };
    requests.push(request);
    const given = await answer(chat, request);
    if (typeof given === "function") return given(response);
    const reply = replyOf(chat, typeof given === "string" ? { text: given } : given);
    if (reply.finish === "context") return sendJson(response, 400, { error: { message: "prompt is too long" } });
    const written = wire.write(chat, reply);
    response.writeHead(200, { "content-type": written.contentType }).end(written.body);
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
    env: variablesFor(url),
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function variablesFor(url: string): Record<string, string> {
  const paths = {
    OPENAI: "/v1",
    ANTHROPIC: "",
    OPENROUTER: "/api/v1",
    GEMINI: "/v1beta",
    DEEPSEEK: "/beta",
    GROQ: "/openai/v1",
    AZURE: "",
    LM_STUDIO: "/v1",
    XAI: "/v1",
    MISTRAL: "/v1",
  };
  const variables = Object.entries(paths).flatMap(([provider, path]) => [
    [`${provider}_API_BASE`, url + path],
    [`${provider}_API_KEY`, DUMMY_KEY],
  ]);
  return { ...Object.fromEntries(variables), OLLAMA_API_BASE: url, AZURE_API_VERSION: "2024-12-01-preview" };
}

export function sendJson(response: ServerResponse, status: number, document: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(document));
}

function replyOf(chat: Chat, given: Partial<Reply>): Reply {
  const count = (text: string) => Math.ceil(text.length / 3);
  const input = count(chat.messages.map(({ content }) => content).join("\n"));
  return { text: "", reasoning: "", finish: "stop", tokens: { input, output: count(given.text ?? "") }, ...given };
}

function listModels(
  path: string,
  models: string[] | undefined,
  statesContext: boolean,
  response: ServerResponse,
): void {
  const names = models ?? ["scripted"];
  if (path.endsWith("/models")) sendJson(response, 200, { data: names.map((id) => ({ id })) });
  else if (path.endsWith("/props") && statesContext) sendJson(response, 200, VAST_CONTEXT);
  else if (path === "/api/tags") sendJson(response, 200, { models: names.map((name) => ({ name })) });
  else sendJson(response, 404, { error: "page not found" });
}
