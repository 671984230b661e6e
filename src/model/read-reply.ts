import { createParser } from "eventsource-parser";
import { z } from "zod";
import type { Finish } from "../schema/recording.js";
import { Refusal, refusalIn, refusalOf } from "./refusal.js";
import type { Protocol, RawResponse, Reply } from "./types.js";

/** A reply as far as it has been read. It has no finish until the server says that it is over. */
export type Draft = Omit<Reply, "finish"> & { finish?: Finish; cachedInput?: number };

/** What ends an OpenAI stream. It is no JSON, and is handed on as it stands. */
export const DONE = "[DONE]";

const EVENTS = /^\s*(data|event|id|retry|error)?:/;

/** A count that a server may leave out or get wrong, which spoils no reply. */
export const countSchema = z.number().nonnegative().optional().catch(undefined);

/** A protocol's readers, from the function that adds one JSON document of a response to the reply. */
export function replyReaders(
  add: (draft: Draft, document: unknown) => void,
): Pick<Protocol, "readReply" | "readPartial"> {
  function read(text: string): Draft {
    const draft = emptyDraft();
    for (const document of documentsOf(text)) {
      const refusal = refusalIn(document);
      if (refusal) throw refusal;
      add(draft, document);
    }
    const { cachedInput: _, ...reply } = draft;
    return reply;
  }

  function readReply({ status, body }: RawResponse): Reply {
    try {
      if (status < 200 || status > 299) throw refusalOf(status, body);
      const { finish, ...rest } = read(decode(body));
      if (finish === undefined) throw new Error("the response ended before the reply did");
      return { ...rest, finish };
    } catch (error) {
      if (error instanceof Refusal && error.isAboutContext) return { ...emptyDraft(), finish: "context" };
      // Their messages quote a piece of the body, which may be a piece of a key.
      if (error instanceof SyntaxError) throw new Error("the response is not well-formed JSON");
      if (error instanceof z.ZodError) throw new Error("the response is JSON, but no reply in this protocol");
      throw error;
    }
  }

  function readPartial(body: Buffer): Reply {
    // The last line of a stream may be torn.
    const end = body.lastIndexOf("\n") + 1 || body.length;
    return { ...read(decode(body.subarray(0, end))), finish: "length" };
  }

  return { readReply, readPartial };
}

export function isEventStream(body: Buffer): boolean {
  return EVENTS.test(decode(body));
}

/** Servers mislabel their responses, so the body itself says whether it is events, one document or a document a line. */
function documentsOf(text: string): unknown[] {
  if (EVENTS.test(text)) return eventsOf(text);
  try {
    return [JSON.parse(text)];
  } catch {
    return text.split("\n").flatMap((line) => (line.trim() === "" ? [] : [JSON.parse(line)]));
  }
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

function emptyDraft(): Draft {
  return { text: "", reasoning: "", tokens: { input: null, output: null } };
}

/** Unlike `toString`, this drops a byte order mark. */
function decode(body: Buffer): string {
  return new TextDecoder().decode(body);
}
