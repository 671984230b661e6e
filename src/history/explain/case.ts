import { existsSync, realpathSync } from "node:fs";
import { UserError } from "../../base/errors.js";
import type { EditFormat } from "../../schema/vocabulary.js";
import { repositoryPath } from "../repository/root.js";
import { pathInside } from "../repository/working-files.js";
import { type Basis, givenBasis } from "./basis.js";
import type { Question } from "./explain.js";
import type { LastLoss } from "./last-loss.js";
import { readSavedReply } from "./saved-reply.js";

/** What the user says of the chat that a reply came from. */
export interface Given {
  at?: string;
  edit?: string[];
  read?: string[];
  editFormat?: EditFormat;
  history?: string[];
}

/** A reply to explain, and the files to read it against. */
export interface Case {
  question: Question;
  basis: Basis;
  /** Where it comes from a history. */
  last?: LastLoss & { text: string };
}

export async function savedCase(file: string, root: string, given: Given): Promise<Case> {
  const reply = await readSavedReply(file);
  if (/^\s*(?:# aider chat started at |TO LLM )\d{4}-/.test(reply)) {
    throw new UserError(`This is one of Aider's logs, not one reply. Try: patchbench explain --last --history ${file}`);
  }
  const itself = file !== "-" && existsSync(file) && !file.startsWith("/dev/") && pathInside(root, realpathSync(file));
  return {
    question: withGiven({ reply, cutOff: false, format: "diff", editable: [], readOnly: [] }, root, given),
    basis: givenBasis(root, given.at, itself ? [itself] : []),
  };
}

/** The readers of logs are loaded here, so that explaining a saved reply starts fast. */
export async function lastCase(root: string, given: Given): Promise<Case> {
  const [{ findLogs }, { findLastLoss }, { lastLossText }, { pastBasis }, { inItsChat }] = await Promise.all([
    import("../find-logs.js"),
    import("./last-loss.js"),
    import("./last-text.js"),
    import("./past-basis.js"),
    import("../losses.js"),
  ]);
  const named = given.at === undefined ? undefined : { basis: givenBasis(root, given.at), earlier: [] };
  const { logs, fileLogs } = findLogs(given.history ?? [], root);
  const last = await findLastLoss(logs, fileLogs);
  const { basis, earlier } = named ?? pastBasis(last.exchange, root);
  const question = withGiven({ ...inItsChat(last.exchange), earlier }, root, given);
  return { question, basis, last: { ...last, text: lastLossText(last, basis) } };
}

function withGiven(question: Question, root: string, { edit, read, editFormat }: Given): Question {
  const named = (paths?: string[]) => paths?.map((path) => repositoryPath(root, path));
  const editable = named(edit) ?? question.editable;
  const readOnly = named(read) ?? question.readOnly.filter((path) => !editable.includes(path));
  return { ...question, editable, readOnly, format: editFormat ?? question.format };
}
