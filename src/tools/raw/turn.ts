import { fenceFor } from "../../edit/fence.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { JsonObject } from "../../schema/job.js";
import { type Tree, withText } from "../../schema/tree.js";
import { answerFileInstruction } from "../../score/kinds/answer-file.js";
import { readRound } from "../../score/read-round.js";
import type { Question, Turn, TurnContext } from "../tool.js";

const ASK_FOR_CODE = `Answer with code, not with a diff. For each file that you change or create, write its path on a line of its own, \
then a fenced code block. The block holds either the complete new file, or only the functions, methods and classes that \
change or are new, each of them complete, with any new imports. Leave no placeholder inside a definition.`;

/** One request with no edit format. The code in the reply is put in place by extraction. */
export async function rawTurn(turn: Turn, { recorder, scenario, blobs, signal }: TurnContext): Promise<Tree> {
  const { job, files, editable, readOnly, documents, step } = turn;
  const instruction = answerFileInstruction(scenario) ?? ASK_FOR_CODE;
  const prompt = { role: "user", content: [...listings(turn, blobs), turn.message, instruction].join("\n\n") };
  const questionOf = (messages: JsonObject[]): Question => ({
    call: { model: job.model.id, messages, stream: true },
    signal,
  });
  const shown = { try: turn.try, step, files, editable, readOnly, documents };
  await recorder.ask(questionOf([prompt]), { ...shown, role: "coder", format: "raw" });
  // A reply that is cut off is continued where Aider would continue it, and in the same way.
  while (job.model.resolved?.prefill && recorder.latest?.finish === "length") {
    const soFar = { role: "assistant", content: recorder.text.trimEnd(), prefix: true };
    if (!(await recorder.continueReply(questionOf([prompt, soFar])))) break;
  }
  const round = recorder.latest;
  const extracted = round && (await readRound(round, scenario, blobs, [], job.prompt)).analysis.readings[0];
  const after = withText(files, extracted ?? {}, blobs);
  recorder.settle(after);
  return after;
}

/** The files as Aider shows them: with LF line ends, each under its path. */
function listings({ files, documents, editable, readOnly }: Turn, blobs: Blobs): string[] {
  const section = (heading: string, paths: string[]): string[] => {
    const listed = paths.map((path) => {
      const entry = documents[path] ?? files[path];
      const text = entry ? blobText(blobs, entry.blob).replaceAll("\r\n", "\n") : "";
      const fence = fenceFor([text]);
      return `${path}\n${fence}\n${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${fence}`;
    });
    return listed.length > 0 ? [heading, ...listed] : [];
  };
  return [
    ...section("These files are for reference. Do not change them.", readOnly),
    ...section("These are the files to change.", editable),
  ];
}
