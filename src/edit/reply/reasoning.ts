const TAG = "think|thinking|thought|reasoning|reflection|scratchpad|thinking-content-\\w+";
const OPENING = new RegExp(`^\\s*(?:<(${TAG})>|\\[(THINK)\\])`, "i");
const LONE_CLOSING = /^[ \t]*<\/think>|<\/think>[ \t]*\r?$/m;

/** Splits off the leading reasoning, whose code is only a draft. */
export function splitReasoning(reply: string): { draft: string; answer: string } {
  let answer = reply;
  for (let opening = OPENING.exec(answer); opening; opening = OPENING.exec(answer)) {
    const closing = new RegExp(opening[1] ? `</${opening[1]}>` : "\\[/THINK\\]", "i").exec(answer);
    answer = closing ? answer.slice(closing.index + closing[0].length) : "";
  }
  // Some chat templates put the opening tag in the prompt, so that the reply holds only the closing one.
  const lone = answer === reply ? LONE_CLOSING.exec(reply) : null;
  if (lone && !isInsideCode(reply.slice(0, lone.index))) answer = reply.slice(lone.index + lone[0].length);
  return { draft: reply.slice(0, reply.length - answer.length), answer };
}

function isInsideCode(before: string): boolean {
  const count = (pattern: RegExp) => before.match(pattern)?.length ?? 0;
  return count(/^[ \t]*```/gm) % 2 === 1 || count(/^<{5,} SEARCH/gm) > count(/^>{5,} REPLACE/gm);
}
