import { writeReply } from "../model/protocols/write-reply.js";
import { readRequest } from "../model/request.js";
import type { Chat, Reply } from "../model/types.js";
import type { RequestContext } from "../schema/request-context.js";
import type { TrialSource } from "./source.js";

const CHARACTERS_PER_TOKEN = 3;

/** A source that answers with given text. Its token counts are estimates. */
export function textSource(
  answer: (context: RequestContext, chat: Chat) => string | (Partial<Reply> & { text: string }),
): TrialSource {
  return async (call, _signal, context) => {
    const chat = readRequest(call);
    const given = answer(context, chat);
    const reply = typeof given === "string" ? { text: given } : given;
    const prompt = chat.messages.reduce((sum, { content }) => sum + content.length, 0);
    const tokens = {
      input: Math.ceil(prompt / CHARACTERS_PER_TOKEN),
      output: Math.ceil(reply.text.length / CHARACTERS_PER_TOKEN),
    };
    return { ...writeReply(chat, { reasoning: "", finish: "stop", tokens, ...reply }), ms: 0, retries: 0 };
  };
}
