import { PROTOCOL_BY_NAME } from "../model/protocols.js";
import type { Chat, Reply } from "../model/types.js";
import type { RequestContext } from "../schema/request-context.js";
import type { TrialSource } from "./source.js";

const CHARACTERS_PER_TOKEN = 3;

/** A source that answers with given text, in whichever protocol it is asked. Its token counts are estimates. */
export function textSource(
  answer: (moment: RequestContext, chat: Chat) => string | (Partial<Reply> & { text: string }),
): TrialSource {
  return async (request, _signal, moment) => {
    const protocol = PROTOCOL_BY_NAME[request.protocol];
    const chat = protocol.readRequest(request.body);
    const given = answer(moment, chat);
    const reply = typeof given === "string" ? { text: given } : given;
    const prompt = chat.messages.reduce((sum, { content }) => sum + content.length, 0);
    const tokens = {
      input: Math.ceil(prompt / CHARACTERS_PER_TOKEN),
      output: Math.ceil(reply.text.length / CHARACTERS_PER_TOKEN),
    };
    return protocol.writeReply(chat, { reasoning: "", finish: "stop", tokens, ...reply });
  };
}
