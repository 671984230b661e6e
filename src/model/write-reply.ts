import { DONE } from "./read-reply.js";
import type { WireResponse } from "./types.js";

export function jsonResponse(document: unknown, status = 200): WireResponse {
  return responseOf(status, "application/json", lineOf(document));
}

export function linesResponse(documents: unknown[]): WireResponse {
  return responseOf(200, "application/x-ndjson", documents.map((document) => `${lineOf(document)}\n`).join(""));
}

/** Server-sent events. A document with a `type` is sent as an event of that name. */
export function eventsResponse(documents: (Record<string, unknown> | typeof DONE)[]): WireResponse {
  const events = documents.map((document) => {
    if (document === DONE) return `data: ${DONE}\n\n`;
    return `${document.type ? `event: ${document.type}\n` : ""}data: ${lineOf(document)}\n\n`;
  });
  return responseOf(200, "text/event-stream", events.join(""));
}

/**
 * Text in the pieces that a stream sends: few, since each costs Aider time, and with a reasoning tag as a piece
 * of its own, as a model's token is. litellm sorts Ollama's pieces into reasoning and reply by those tags.
 */
export function piecesOf(text: string): string[] {
  return text.split(/(<\/?think>)/).filter((piece) => piece !== "");
}

/** litellm splits a stream as Python splits lines, which is also at three characters that JSON leaves bare. */
function lineOf(document: unknown): string {
  return JSON.stringify(document).replace(
    /[\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function responseOf(status: number, contentType: string, text: string): WireResponse {
  return { status, contentType, body: Buffer.from(text), ms: 0, retries: 0 };
}
