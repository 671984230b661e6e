import type { Model } from "../schema/job.js";
import type { Finish, ProtocolName, Tokens } from "../schema/recording.js";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** A request for a reply, as a client sent it. */
export interface WireRequest {
  protocol: ProtocolName;
  body: Buffer;
  /** Those of the client's headers that change the answer, such as `anthropic-beta`. Never a key. */
  headers: Record<string, string>;
}

/** A complete response, decompressed. */
export interface WireResponse {
  status: number;
  contentType: string;
  body: Buffer;
  /** Milliseconds that the successful attempt took, and the failed attempts before it. */
  ms: number;
  retries: number;
}

/** What a request asks, in any protocol. */
export interface Chat {
  /** The model's name without the provider's prefix. */
  model: string;
  messages: Message[];
  stream: boolean;
  /** The limit on the reply's tokens, where the request sets one. */
  maxTokens?: number;
  /** The context that the request sets, which only Ollama's protocol can. */
  context?: number;
}

/** What a response says, in any protocol. */
export interface Reply {
  text: string;
  /** Reasoning that came in a field of its own. */
  reasoning: string;
  finish: Finish;
  tokens: Tokens;
  /** US dollars, where the server reports it. */
  cost?: number;
  servedModel?: string;
}

export type RawResponse = Pick<WireResponse, "status" | "contentType" | "body">;

export interface Protocol {
  name: ProtocolName;
  /** The path of its chat requests, from the server's root. */
  chatPath: string;
  /** The address of its chat requests, from a base as Aider's variables hold it. */
  chatUrl(base: string): string;
  /** The headers that every request needs, the key's among them. */
  headers(key: string | undefined): Record<string, string>;
  readRequest(body: Buffer): Chat;
  /** The raw arm's request, with the same sampling settings that Aider is given. */
  writeRequest(model: Model, seed: number, messages: Message[]): Buffer;
  /** Throws if the response is not a complete reply. A refusal of a long prompt is a reply that finishes `context`. */
  readReply(response: RawResponse): Reply;
  /** What a stream has said so far, as a reply that finishes `length`. */
  readPartial(body: Buffer): Reply;
  /** The response that a server would send for this reply, streamed if the request asks for that. */
  writeReply(chat: Chat, reply: Reply): WireResponse;
  /** A refusal after which Aider stops, where others make it try again for over a minute. */
  writeRefusal(message: string): WireResponse;
}

/** A live endpoint, the scripted model or a recording. It resolves to a complete reply, or throws an EndpointError. */
export type ReplySource = (request: WireRequest, signal: AbortSignal) => Promise<WireResponse>;

/** No reply could be had. */
export class EndpointError extends Error {
  override readonly name = "EndpointError";

  /** `lasting`: other trials would fail the same way, as with a refused key or a server that stays down. */
  constructor(
    message: string,
    readonly lasting: boolean,
  ) {
    super(message);
  }
}
