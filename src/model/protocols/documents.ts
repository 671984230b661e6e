import { createParser } from "eventsource-parser";
import { z } from "zod";
import { decodeText } from "../../base/text.js";
import type { Finish } from "../../schema/recording.js";
import type { Reply } from "../types.js";
import { refusalIn } from "./refusal.js";

/** A reply as far as it has been read. It has no finish until the server says that it is over. */
export type PartialReply = Omit<Reply, "finish"> & { finish?: Finish; cachedInput?: number };

/** What ends an OpenAI stream. It is no JSON, and is handed on as it stands. */
export const DONE = "[DONE]";

/** A count that a server may leave out or get wrong, which spoils no reply. */
export const countSchema = z.number().nonnegative().optional().catch(undefined);

const EVENTS = /^\s*(data|event|id|retry|error)?:/;

/**
 * The JSON documents of a response. Servers mislabel their responses, so the body itself says whether it is events,
 * one document or a document a line.
 */
export function documentsOf(body: Buffer): unknown[] {
  const text = decodeText(body);
  if (EVENTS.test(text)) return eventsOf(text);
  try {
    return [JSON.parse(text)];
  } catch {
    return text.split("\n").flatMap((line) => (line.trim() === "" ? [] : [JSON.parse(line)]));
  }
}

export function isEventStream(body: Buffer): boolean {
  return EVENTS.test(decodeText(body));
}

function eventsOf(text: string): unknown[] {
  const documents: unknown[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      if (data.trim() === "") return;
      const document: unknown = data.trim() === DONE ? DONE : JSON.parse(data);
      documents.push(event === "error" && !refusalIn(document) ? { error: document } : document);
    },
    // Older builds of llama.cpp send an error as a field of its own.
    onError({ field, value }) {
      if (field === "error") documents.push({ error: value });
    },
  });
  parser.feed(`${text}\n\n`);
  return documents;
}
