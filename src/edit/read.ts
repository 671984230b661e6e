import type { Evidence } from "../schema/block.js";
import { BASE_FORMATS } from "../schema/vocabulary.js";
import { languageOf } from "../syntax/languages.js";
import { loadSyntax, type Syntax } from "../syntax/parser.js";
import { splitReasoning } from "./answer.js";
import { checkSize, LIMITS } from "./limits.js";
import { joinLines } from "./lines.js";
import { inlineCode } from "./parse/bare-code.js";
import type { Edit } from "./parse/edit.js";
import { findEdits } from "./parse/edits.js";
import { isKnown } from "./readings/names.js";
import { type Choices, type Resolved, resolveEdits } from "./readings/resolve.js";
import { type Outcome, textIn, type Workspace } from "./readings/workspace.js";
import { THRESHOLDS } from "./thresholds.js";
import type { OtherReading, ReadBlock, ReplyAnalysis, ReplyContext } from "./types.js";

/** Reads a reply's edits, says what is wrong with each, and extracts the code that they mean. */
export async function readReply(context: ReplyContext): Promise<ReplyAnalysis> {
  // Most replies need no grammar, so one is loaded only once reading has asked for it.
  const needed = new Set<string>();
  for (;;) {
    const known = needed.size;
    const syntax = await loadSyntax(needed);
    const noting = <Found>(path: string, found: Found | null): Found | null => {
      if (found === null && languageOf(path)) needed.add(path);
      return found;
    };
    const analysis = analyzeReply(context, {
      ...syntax,
      outline: (path, text) => noting(path, syntax.outline(path, text)),
      withTree: (path, text, read) => noting(path, syntax.withTree(path, text, read)),
    });
    if (needed.size === known) return analysis;
  }
}

/** `readReply` with its grammars at hand. It goes from reply to answer, to edits, to readings, to files. */
export function analyzeReply(context: ReplyContext, syntax: Syntax): ReplyAnalysis {
  checkSize("The reply", context.reply.length, "characters", LIMITS.replyCharacters);
  const { answer, draft, evidence } = splitReasoning(context.reply);
  const read = (edits: Edit[], isDraft: boolean): { workspace: Workspace; first: Resolved } => {
    const workspace: Workspace = { context, syntax, edits, isDraft, originals: new Map(), changed: new Map() };
    return { workspace, first: resolveEdits(workspace, edits, new Map()) };
  };
  const parse = (text: string): Edit[] => findEdits(text, (path) => isKnown(context, path));
  const drafts = parse(`${context.reasoning ?? ""}\n${draft}`.slice(-LIMITS.replyCharacters));
  let { workspace, first } = read(parse(answer), false);
  const shown = workspace.edits.filter((edit) => edit.fence && !first.outcomes.has(edit));
  if (first.outcomes.size > 0 && drafts.length > 0) evidence.push(DRAFT_BESIDE_ANSWER);
  if (shown.length > 0 && BASE_FORMATS[context.format] === "whole") evidence.push(...shownFaults(context));
  if (first.outcomes.size === 0) ({ workspace, first } = read(quotedEdits(answer, parse), false));
  if (first.outcomes.size === 0 && drafts.length > 0) ({ workspace, first } = read(drafts, true));
  if (first.outcomes.size === 0) {
    const sources = [
      context.task ?? "",
      ...[...context.editable, ...context.readOnly].map((path) => textIn(context.files, path) ?? ""),
    ];
    ({ workspace, first } = read(inlineCode(answer, sources), false));
  }

  // Reasoning is the answer only if nothing follows it.
  const isVoid = context.cutOff || (workspace.isDraft && answer.trim() !== "");
  const analysisOf = (
    resolved: Resolved,
    choices: Choices,
    others: OtherReading[],
    labels: string[],
  ): ReplyAnalysis => {
    const edits = [...resolved.outcomes.keys()];
    const outcomes = [...resolved.outcomes.values()];
    const blocks = edits.map((edit, at) => {
      const extra = [
        ...(workspace.isDraft ? [ONLY_DRAFT] : []),
        ...(context.cutOff && at === edits.length - 1 ? [CUT_OFF] : []),
      ];
      return blockOf(outcomes[at] as Outcome, choices.get(edit) ?? 0, extra, isVoid);
    });
    const isTold =
      blocks.length > 0 &&
      blocks.every(({ extracted, causes }) => extracted || (causes.includes("protected-path") && !isVoid));
    const alternatives = isTold ? others.flatMap(({ analysis }) => analysis.readings) : [];
    return {
      blocks,
      evidence,
      causes: [...new Set(evidence.map(({ cause }) => cause))],
      readings: isTold ? [resolved.files, ...alternatives] : blocks.length === 0 ? [{}] : [],
      labels,
      extracted: isTold && !(others.length > 0 && outcomes.some(({ tied }) => tied)) ? resolved.files : null,
      alternatives,
      others,
      extractOnly: (chosen) => {
        const some = edits.filter((_, at) => chosen.includes(at) && blocks[at]?.placed);
        return some.length === edits.length ? resolved.files : resolveEdits(workspace, some, choices).files;
      },
    };
  };

  const readings = readingsOf(workspace, first);
  const labels = readings.map(({ resolved, choices }) => labelOf(resolved, choices));
  const others = readings.slice(1).map(({ resolved, choices }, at) => ({
    analysis: analysisOf(resolved, choices, [], labels.slice(at + 1, at + 2)),
    settledByTests: [...choices].every(([edit, choice]) => {
      const outcome = resolved.outcomes.get(edit);
      return outcome?.results[choice]?.settledByTests ?? outcome?.settledByTests;
    }),
    isEarlierVersion: [...choices.keys()].some((edit) => resolved.outcomes.get(edit)?.lastWord),
  }));
  return analysisOf(first, new Map(), others, labels);
}

const CUT_OFF: Evidence = { cause: "markers", note: "The reply was cut off at the token limit." };
const ONLY_DRAFT: Evidence = { cause: "reasoning", note: "The edit stands in the reasoning, and the answer has none." };
const DRAFT_BESIDE_ANSWER: Evidence = {
  cause: "reasoning",
  note: "The reasoning holds a draft, which Aider may take for an edit.",
  blame: "aider",
};

/** The edits in a Markdown quotation. Plain code with no name is only quoted there. */
function quotedEdits(answer: string, parse: (text: string) => Edit[]): Edit[] {
  const edits = /^> ?```/m.test(answer) ? parse(answer.replace(/^> ?/gm, "")) : [];
  const fault: Evidence = { cause: "markers", note: "The edit stands in a Markdown quotation." };
  return edits.filter(({ kind, name }) => kind !== "listing" || name).map((edit) => ({ ...edit, faults: [fault] }));
}

/** In the `whole` format, Aider takes every fence for a file. */
function shownFaults({ editable }: ReplyContext): Evidence[] {
  const shown: Evidence = {
    cause: "example-code",
    note: "The reply has a fence that is no file, and Aider takes it for one.",
    blame: "aider",
  };
  const unnamed: Evidence = {
    cause: "filename",
    note: "Aider rejects a reply in which a fence has no file's name.",
    blame: "aider",
  };
  return editable.length === 1 ? [shown] : [shown, unnamed];
}

/** Every way to settle the doubts that gives other files, those that depart least from the first reading first. */
function readingsOf(workspace: Workspace, first: Resolved): { resolved: Resolved; choices: Choices }[] {
  const readings = [{ resolved: first, choices: new Map<Edit, number>() }];
  const placed = ({ outcomes }: Resolved): number =>
    [...outcomes.values()].filter(({ results }) => results.length > 0).length;
  const seen = new Set<string>();
  let tries = 4 * THRESHOLDS.mostReadings;
  for (const { resolved, choices } of readings) {
    const doubts = [...resolved.outcomes].filter(([edit]) => !choices.has(edit));
    const turns = doubts.flatMap(([edit, { results }]) => results.slice(1).map((_, at) => ({ edit, choice: at + 1 })));
    for (const { edit, choice } of turns.sort((a, b) => a.choice - b.choice)) {
      if (readings.length >= THRESHOLDS.mostReadings || tries-- <= 0) return readings;
      const next = new Map(choices).set(edit, choice);
      const other = resolveEdits(workspace, workspace.edits, next);
      seen.add(JSON.stringify(resolved.files));
      const files = JSON.stringify(other.files);
      if (placed(other) >= placed(first) && !seen.has(files)) readings.push({ resolved: other, choices: next });
      seen.add(files);
    }
  }
  return readings;
}

function labelOf({ outcomes }: Resolved, choices: Choices): string {
  const labels = [...outcomes].flatMap(([edit, { results }], at) =>
    results.length > 1 ? `block ${at + 1}: ${results[choices.get(edit) ?? 0]?.label}` : [],
  );
  return labels.join("; ") || "as written";
}

function blockOf(outcome: Outcome, choice: number, extra: Evidence[], isVoid: boolean): ReadBlock {
  const { kind, path, match, matchLines, span, nearest, placeholder } = outcome;
  const result = outcome.results[choice];
  const evidence = [...outcome.evidence, ...extra];
  return {
    kind,
    path: result?.path ?? path,
    match,
    matchLines,
    span,
    change: result?.change,
    nearest,
    placeholder,
    evidence,
    causes: [...new Set(evidence.map(({ cause }) => cause))],
    placed: result !== undefined,
    extracted: result !== undefined && !isVoid,
    steps: result && !isVoid ? [result.label] : [],
    search: joinLines(outcome.search),
    replace: joinLines(outcome.replace),
  };
}
