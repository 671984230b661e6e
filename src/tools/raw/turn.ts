import { fenceFor } from "../../edit/fence.js";
import { PROTOCOL_BY_NAME } from "../../model/protocols.js";
import { providerOf } from "../../model/provider.js";
import type { Message } from "../../model/types.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import { type Tree, withText } from "../../schema/tree.js";
import { readRound } from "../../score/read-round.js";
import type { Question, RoundRecorder, Turn, TurnContext } from "../tool.js";

const ASK_FOR_CODE = `Answer with code, not with a diff. For each file that you change or create, write its path on a line of its own, \
then a fenced code block. The block holds either the complete new file, or only the functions, methods and classes that \
change or are new, each of them complete, with any new imports. Leave no placeholder inside a definition.`;

/** The models whose cut-off replies Aider continues, by handing them their own words to go on from. */
const CONTINUES = /^(anthropic|openrouter\/anthropic)\/claude/;

/** One request with no edit format. The code in the reply is put in place by extraction. */
export async function rawTurn(turn: Turn, { recorder, scenario, blobs, signal }: TurnContext): Promise<Tree> {
  const { model, seed } = turn.job;
  const protocol = PROTOCOL_BY_NAME[providerOf(model.id).protocol];
  const asking = (messages: Message[]): Question => ({
    request: { protocol: protocol.name, body: protocol.writeRequest(model, seed, messages), headers: {} },
    signal,
  });
  const { answerFile } = scenario;
  const instruction = answerFile
    ? `Answer with the content of ${answerFile} and nothing else: no prose, and no code fence.`
    : ASK_FOR_CODE;
  const question: Message = {
    role: "user",
    content: [...listings(turn, blobs), turn.message, instruction].join("\n\n"),
  };
  const { files, editable, readOnly, documents, step } = turn;
  await recorder.ask(asking([question]), {
    try: turn.try,
    step,
    role: "coder",
    format: "raw",
    files,
    editable,
    readOnly,
    documents,
  });
  if (CONTINUES.test(model.id))
    await continueReply(recorder, (content) => asking([question, { role: "assistant", content }]));
  const round = recorder.latest;
  const extracted = round && (await readRound(round, scenario, blobs)).analysis.extracted;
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

async function continueReply(recorder: RoundRecorder, asking: (soFar: string) => Question): Promise<void> {
  while (recorder.latest?.finish === "length" && recorder.text.trim()) {
    if (!(await recorder.continueReply(asking(recorder.text.trimEnd())))) return;
  }
}
