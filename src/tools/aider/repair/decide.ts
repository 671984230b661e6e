import { isSafePath } from "../../../base/paths.js";
import type { Delivery, ReadBlock, ReplyContext, TextFiles } from "../../../edit/types.js";
import { BASE_FORMATS, type RoundCause } from "../../../schema/vocabulary.js";
import { judgeRound } from "../../../score/round.js";
import { reordersAppended, writesMisquotation } from "./faithful.js";
import { losesHeader } from "./headers.js";
import { breaksSyntax } from "./syntax.js";

/** Aider reports no failure, asks the model again, or discards the edits because the reply names another file. */
export const OUTCOMES = ["accepted", "rejected", "dropped"] as const;

/** What Aider does with a reply when nothing helps it. */
export interface Unaided {
  outcome: (typeof OUTCOMES)[number];
  /** The files that it changes. `null` for one that it deletes. */
  changes: Readonly<Record<string, string | null>>;
}

export interface Repair {
  /** The whole text of each file to write. With none, the repair only keeps Aider from writing. */
  files: TextFiles;
  /** The files that the repair is about. */
  paths: string[];
  causes: RoundCause[];
  /** How many blocks aim at a read-only file or outside the repository. They are not applied. */
  leftOut: number;
  /** Some of the code may be shown only to explain something, so the user is asked first. */
  mayBeExample: boolean;
}

export type Decision = Repair | { leftAlone: string };

/** Repairs a reply that has one reading, which Aider would not write, and which passes every guard. */
export async function decideRepair(context: ReplyContext, unaided: Unaided): Promise<Decision> {
  if (Object.values(unaided.changes).includes(null)) return { leftAlone: "Aider would delete a file." };
  const written = unprotectedChanges(context, unaided);
  const dropReason = unaided.outcome === "dropped" ? "file-mention" : undefined;
  const { analysis, delivery, causes } = await judgeRound(context, written, dropReason);

  const [reading, ...otherReadings] = analysis.readings;
  if (!reading) return { leftAlone: "What the reply means cannot be told." };
  if (otherReadings.length > 0) return { leftAlone: "The reply has several readings." };
  if (analysis.blocks.length + analysis.causes.length === 0) return { leftAlone: "The reply holds no code." };
  const files = Object.fromEntries(Object.entries(reading).filter(([path, text]) => text !== context.files[path]));
  const paths = Object.keys({ ...files, ...written });
  // With nothing to win or to prevent, a retry is the model's chance to see that its edit does nothing.
  if (paths.length === 0) return { leftAlone: "The reply changes nothing." };
  const leftOut = analysis.blocks.filter(({ causes }) => causes.includes("protected-path")).length;
  const needlessRetry = unaided.outcome === "rejected" && leftOut === 0;
  const differing = paths.filter((path) => files[path] !== written[path]);
  if (!needlessRetry && (differing.length === 0 || isAsMeant(delivery)))
    return { leftAlone: "Aider applies the reply as it was meant." };

  for (const [path, text] of Object.entries(files)) {
    const blocks = analysis.blocks.filter((block) => block.path === path);
    const objection = await objectionTo(path, text, blocks, context, written);
    if (objection) return { leftAlone: objection };
  }
  return {
    files,
    paths: [differing.filter((path) => path in files), differing, paths].find(({ length }) => length > 0) ?? [],
    causes: namedCauses(causes, delivery),
    leftOut,
    mayBeExample: analysis.blocks.some(
      (block) => differing.includes(block.path ?? "") && !isSurelyAnEdit(block, context, written),
    ),
  };
}

/** Whether Aider may edit a protected file is between it and the user, and no reason to step in. */
function unprotectedChanges(context: ReplyContext, { changes }: Unaided): TextFiles {
  return Object.fromEntries(
    Object.entries(changes).flatMap(([path, text]) =>
      text === null || isProtected(path, context) ? [] : [[path, text]],
    ),
  );
}

function isProtected(path: string, { readOnly }: ReplyContext): boolean {
  return !isSafePath(path) || readOnly.includes(path);
}

/** A blank line more or less is not worth a repair. New line ends throughout a file are. */
function isAsMeant({ effect, drift }: Delivery): boolean {
  return (effect === "exact" || effect === "lenient") && !drift.includes("line-endings");
}

/** A reply can need the repair and still have lost no edit, and then the judge may name no cause. */
function namedCauses(causes: RoundCause[], { drift }: Delivery): RoundCause[] {
  if (causes.length > 0) return causes;
  return drift.includes("line-endings") ? ["line-endings"] : ["mishandled"];
}

/** The guards on one file. They do not rely on the reader having been right. */
async function objectionTo(
  path: string,
  text: string,
  blocks: readonly ReadBlock[],
  context: ReplyContext,
  written: TextFiles,
): Promise<string | undefined> {
  if (isProtected(path, context)) return `${path} may not be edited.`;
  const before = Object.hasOwn(context.files, path) ? context.files[path] : undefined;
  if (before !== undefined && !context.editable.includes(path) && text !== written[path])
    return `The model was not shown ${path}.`;
  if (writesMisquotation(blocks, before ?? "", text)) return `${path} would gain a line that the model misquoted.`;
  if (reordersAppended(blocks, text)) return `In ${path}, appended code would change its order.`;
  if (losesHeader(before ?? "", text)) return `In ${path}, a function's body would lose its header.`;
  if (await breaksSyntax(path, before ?? "", text)) return `${path} would not parse.`;
  return undefined;
}

/** A model that answers a question shows plain code, or a diff, and means no edit by it. */
function isSurelyAnEdit({ kind, path }: ReadBlock, context: ReplyContext, written: TextFiles): boolean {
  const format = BASE_FORMATS[context.format];
  if (kind === "search-replace") return true;
  if (kind === "hunk") return format === "udiff" || format === "patch";
  return format === "whole" && Object.hasOwn(written, path ?? "");
}
