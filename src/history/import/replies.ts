import { promptWasCut } from "../../model/prompt-cut.js";
import { type Chat, NoMoreReplies, type Reply } from "../../model/types.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import type { TrialSource } from "../../trial/source.js";
import { textSource } from "../../trial/text-source.js";
import type { Attempt } from "./attempts.js";

/** Serves each try its own recorded replies, in order. A request that the attempt has no reply for ends the try. */
export function attemptSource({ tries }: Attempt): TrialSource {
  return textSource((context, chat) => {
    const logged = tries[context.try - 1]?.[context.round];
    // Aider asks some models to go on with a reply that was cut off. A history holds all the pieces as one reply.
    const asksToGoOn = chat.messages.at(-1)?.role === "assistant";
    if (!logged || asksToGoOn) throw new NoMoreReplies();
    return asReply(logged, chat);
  });
}

function asReply({ text, reasoning = "", outcome, usage }: LoggedReply, chat: Chat): Reply {
  const reply: Reply = {
    // Aider logs a reply without the whitespace around it, and the log's reader adds a newline.
    text: text.trimEnd(),
    reasoning,
    finish: outcome === "cut-off" ? "length" : "stop",
    tokens: { input: usage?.sent ?? null, output: usage?.received ?? null },
  };
  // The recorded count is of another prompt. Beside a longer one it would pass for a prompt that the server cut.
  return promptWasCut(chat, reply.tokens.input) ? { ...reply, tokens: { ...reply.tokens, input: null } } : reply;
}
