import type { JsonObject } from "../schema/job.js";
import type { Finish, ProtocolName, Tokens } from "../schema/recording.js";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/**
 * A request for a reply, as the arguments that Aider gives to litellm. It has the shape of OpenAI's chat requests
 * whatever the provider.
 */
export type Call = JsonObject & { model: string; messages: JsonObject[]; stream: boolean };

/** What a request asks, in any protocol. */
export interface Chat {
  model: string;
  messages: Message[];
  stream: boolean;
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

/** A complete HTTP response, decompressed. */
export interface HttpResponse {
  status: number;
  contentType: string;
  body: Buffer;
}

/** A response, with the protocol in which to read it. */
export interface EncodedReply extends HttpResponse {
  protocol: ProtocolName;
}

/** What a source of replies gives for one call. */
export interface ModelResponse extends EncodedReply {
  /** Milliseconds that the successful attempt took. */
  ms: number;
  /** Failed attempts before it. */
  retries: number;
  /** The request as it left for the server, where that is stored in place of the call. */
  request?: Buffer;
  /** That request's fields, without the prompt. */
  sent?: JsonObject;
  /** The server was found to have cut the prompt. */
  promptCut?: boolean;
}

/** No reply could be had. */
export class EndpointError extends Error {
  override readonly name = "EndpointError";

  /** `lasting`: the model cannot work at all, as with a refused key. Otherwise only this prompt failed. */
  constructor(
    message: string,
    readonly lasting: boolean,
  ) {
    super(message);
  }
}

/** The source has no reply to this request, and nothing is wrong with it. The turn ends with the files as they are. */
export class NoMoreReplies extends Error {
  override readonly name = "NoMoreReplies";
}
