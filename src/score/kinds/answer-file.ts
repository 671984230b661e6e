import type { Scenario } from "../../schema/scenario.js";

/** Whether the answer is one file of data. A reply with no edit format is then that file's text, as it stands. */
export function answersWithFile(scenario: Scenario): boolean {
  return scenario.answerFile !== undefined;
}

/** How to ask for such a reply. */
export function answerFileInstruction({ answerFile }: Scenario): string | undefined {
  return answerFile && `Answer with the content of ${answerFile} and nothing else: no prose, and no code fence.`;
}

/** The file that such a reply stands for. A reply without a bracket or a brace holds no data, and is no answer. */
export function replyAsFile({ answerFile }: Scenario, reply: string): { path: string; text: string } | undefined {
  return answerFile && /[[{]/.test(reply) ? { path: answerFile, text: reply } : undefined;
}
