import type { Evidence } from "../schema/block.js";
import type { Syntax } from "../syntax/parser.js";
import { joinLines } from "./document.js";
import { checkSize, LIMITS } from "./limits.js";
import type { Edit } from "./reply/edit.js";
import { askedFence } from "./reply/fence-faults.js";
import { splitReasoning } from "./reply/reasoning.js";
import { scanReply } from "./reply/scan.js";
import type { Surroundings } from "./resolve/purpose.js";
import { resolveAll } from "./resolve/sequence.js";
import { isKnown, targetOf } from "./resolve/target.js";
import type { Outcome, Workspace } from "./resolve/workspace.js";
import type { ReadBlock, ReplyAnalysis, ReplyContext } from "./types.js";

const MAX_ALTERNATIVES = 8;
const CUT_OFF: Evidence = { cause: "markers", note: "The reply was cut off at the token limit." };
const DRAFT: Evidence = {
  cause: "wrong-format",
  note: "The edit stands in the reasoning section, and the answer has none.",
};

/** Reads a reply's edits, says what is wrong with each, and extracts the code that they mean. */
export function analyzeReply(context: ReplyContext, syntax: Syntax): ReplyAnalysis {
  checkSize("The reply", context.reply.length, "characters", LIMITS.replyCharacters);
  const asked = context.format === "whole" ? askedFence(context) : undefined;
  const scan = (text: string) => scanReply(text, context.format, (path) => isKnown(context, path), asked);
  const { draft, answer } = splitReasoning(context.reply);
  const answered = scan(answer);
  const edits = answered.length > 0 ? answered : scan(draft).filter(({ kind, name }) => kind !== "listing" || name);
  const doubt = context.cutOff ? CUT_OFF : answered.length === 0 ? DRAFT : undefined;

  const workspace: Workspace = { context, syntax, originals: new Map(), changed: new Map() };
  const around = surroundingsOf(workspace, edits, answer);
  const { outcomes, files } = resolveAll(workspace, edits, around);
  const found = edits.flatMap((edit, at) => (outcomes[at] ? [{ edit, outcome: outcomes[at] }] : []));
  const blocks = found.map(({ outcome }, at) => blockOf(outcome, doubt, doubt === DRAFT || at === found.length - 1));
  const meant = blocks.filter(({ causes }) => !causes.includes("protected-path"));
  const extracted = blocks.length > 0 && !doubt && meant.every((block) => block.extracted) ? files : null;

  const literalOnly = (chosen: readonly number[]) => {
    const wanted = new Set(chosen);
    const some = found.filter(({ outcome }, at) => outcome.document && wanted.has(at)).map(({ edit }) => edit);
    return some.length === found.length ? files : resolveAll(workspace, some, around).files;
  };
  const choices = found.flatMap(({ edit, outcome: { places = 1 } }) =>
    Array.from({ length: Math.min(places - 1, MAX_ALTERNATIVES) }, (_, index) => ({ edit, choice: index + 1 })),
  );
  const alternatives = (extracted ? choices.sort((a, b) => a.choice - b.choice).slice(0, MAX_ALTERNATIVES) : [])
    .map(({ edit, choice }) => resolveAll(workspace, edits, around, new Map([[edit, choice]])))
    .filter((other) => outcomes.every((outcome, at) => !outcome?.document || other.outcomes[at]?.document))
    .map((other) => other.files);
  const distinct = new Map(alternatives.map((other) => [JSON.stringify(other), other]));
  if (distinct.size > 0) distinct.delete(JSON.stringify(files));
  return {
    blocks,
    readings: extracted ? [extracted, ...distinct.values()] : [],
    extracted,
    alternatives: [...distinct.values()],
    literalOnly,
    extractOnly: doubt ? () => ({}) : literalOnly,
  };
}

function surroundingsOf(workspace: Workspace, edits: readonly Edit[], answer: string): Surroundings {
  const pathsOf = (some: readonly Edit[]) => {
    const names = new Map(some.map(({ name }) => [name?.text, name]));
    return new Set([...names.values()].flatMap((name) => targetOf(name, true, workspace).path ?? []));
  };
  const patches = edits.filter(({ kind }) => kind !== "listing");
  const closing = answer.slice(answer.lastIndexOf("```") + 1).slice(0, 4000);
  return {
    named: pathsOf(edits),
    patched: patches.length > 0 ? pathsOf(patches) : undefined,
    prose: [...new Set(edits.map(({ lead }) => lead)), answer.includes("```") ? closing : ""].join("\n"),
  };
}

function blockOf(outcome: Outcome, doubt: Evidence | undefined, showsDoubt: boolean): ReadBlock {
  const { document, places: _, search, replace, ...block } = outcome;
  const evidence = doubt && showsDoubt ? [...outcome.evidence, doubt] : outcome.evidence;
  const extracted = document !== undefined && !doubt;
  return {
    ...block,
    causes: [...new Set(evidence.map(({ cause }) => cause))],
    evidence,
    extracted,
    steps: extracted ? outcome.steps : [],
    search: joinLines(search),
    replace: joinLines(replace),
  };
}
