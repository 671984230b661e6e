import type { Evidence } from "../schema/block.js";
import { fenceOn, isClosingFence } from "./parse/fences.js";
import { markerOn } from "./parse/markers.js";

export interface Answer {
  /** The reply without its reasoning and its template tokens. */
  answer: string;
  /** The reasoning, whose code is only a draft. */
  draft: string;
  evidence: Evidence[];
}

/** A chat template's tokens, as in `<|im_end|>`. Harmony's `<|channel|>` is followed by the channel's name. */
const TOKEN = String.raw`<\|channel\|?>\w*|<[|｜][^\s<>]{1,40}>|<\w+\|>|◁/?\w+▷|</?(?:\w+_of_turn|eos|bos)>|</s>$|\[/?INST\]`;
const TAG = String.raw`</?[A-Za-z][\w:-]*>|\[/?[A-Z_]+\]`;
/** Two templates mark their channels with plain words: Harmony with its tokens stripped, and Granite. */
const WORDS = "assistantfinal|^Here is my (?:thought process|response):";
const DELIMITERS = new RegExp(`${TOKEN}|${TAG}|${WORDS}`, "g");
const JOINED_BEFORE = new RegExp(String.raw`(${TOKEN}|${TAG}) ?(?=\`{3,}[\w+#-]*\s*$|<{5,} ?SEARCH\s*$)`, "gm");
const JOINED_AFTER = new RegExp(String.raw`^([ \t]*(?:\`{3,}|>{5,} ?REPLACE)) ?(?=${TOKEN}|${TAG})`, "gm");

const NAMES_REASONING = /(?<![a-z])(?:think|thought|reason|reflect|analysis|scratch|draft|monologue|plan\b)/i;
const NAMES_ANSWER = /^(?!<\/|\[\/).*(?:final|answer|solution|response|commentary|output)|^<channel\|>/i;
const WRAPS_ANSWER = new RegExp(`^(?:${TOKEN}|</?(?:final_)?(?:answer|solution|response|output)>)`, "i");
const PATCH_MARKERS = new Map([
  ["*** Begin Patch", "open"],
  ["*** End Patch", "close"],
]);
const MAX_LOOK_BACK = 5000;
const CLOSES = /\/|(?<![a-z])end(?![a-z])/i;
const STARTS_USER_TURN = /(?:<\|im_start\|>|<\|start(?:_header_id)?\|>|<start_of_turn>)user\b|<[|｜]user[|｜]>/iy;

/**
 * Sets a reply's reasoning and template tokens aside. Reasoning runs from a tag whose name says so, to the tag that
 * ends it or that opens the answer. Either may be missing: in `Try x.</think>Use y.` the answer is `Use y.`
 */
export function splitReasoning(reply: string): Answer {
  const text = reply.replace(JOINED_BEFORE, "$1\n").replace(JOINED_AFTER, "$1\n");
  const lines = text.split("\n");
  const inEdit = linesInEdits(lines);
  const lastLine = lines.findLastIndex((line) => line.trim() !== "");
  const parts = { answer: "", draft: "" };
  let current = "answer" as keyof typeof parts;
  for (const [at, line] of lines.entries()) {
    let done = 0;
    for (const { 0: tag, index } of inEdit[at] ? [] : line.matchAll(DELIMITERS)) {
      const endsReply = at === lastLine && line.trimEnd().endsWith(tag);
      const role: Role | undefined =
        !endsReply && isOnlyMentioned(line, index, tag) ? undefined : roleOf(line, index, tag, current === "draft");
      if (!role) continue;
      parts[current] += `${line.slice(done, index)}\n`;
      done = index + tag.length;
      // Some templates put the opening tag in the prompt, so that all before the closing one is reasoning.
      if (role === "closes" && current === "answer" && (parts.draft === "" || tag.includes("/"))) {
        parts.draft += parts.answer;
        parts.answer = "";
      }
      // A model that runs past the end of its turn makes up the rest of the chat.
      if (role === "ends-reply" && parts.answer.trim() !== "") return { ...parts, evidence: [RUNS_ON] };
      if (role === "opens" || role === "closes") current = role === "opens" ? "draft" : "answer";
    }
    parts[current] += line.slice(done) + (at < lines.length - 1 ? "\n" : "");
  }
  const quotesTag = lines.some((line, at) => inEdit[at] && /<\/think\w*>/.test(line));
  return { ...parts, evidence: [...(text === reply ? [] : [JOINED]), ...(quotesTag ? QUOTES_TAG : [])] };
}

const JOINED: Evidence = { cause: "markers", note: "A tag or a template token is joined to a fence or a marker." };
const RUNS_ON: Evidence = { cause: "markers", note: "The reply runs on past the end of its turn." };
const QUOTES_TAG = (["marker-in-content", "reasoning"] as const).map(
  (cause): Evidence => ({ cause, note: "The code holds a tag that reads as the end of reasoning.", blame: "aider" }),
);

type Role = "opens" | "closes" | "ends-reply" | "token";

/** Other tags stay in the text: they may belong to a tool call, or be Aider's `<source>` fence. */
function roleOf(line: string, index: number, tag: string, inReasoning: boolean): Role | undefined {
  if (NAMES_REASONING.test(tag)) {
    if (!CLOSES.test(tag)) return "opens";
    return inReasoning || /think|thought|reasoning/i.test(tag) ? "closes" : undefined;
  }
  if (inReasoning ? NAMES_ANSWER.test(tag) : /(?:>|^assistant)final$/.test(tag)) return "closes";
  STARTS_USER_TURN.lastIndex = index;
  if (STARTS_USER_TURN.test(line)) return "ends-reply";
  return WRAPS_ANSWER.test(tag) ? "token" : undefined;
}

/** A tag in quotes, in a JSON string, in mid-sentence or in an indented line of code is spoken of, and not used. */
function isOnlyMentioned(line: string, index: number, tag: string): boolean {
  const before = line.slice(Math.max(0, index - 200), index);
  const after = line.slice(index + tag.length, index + tag.length + 2);
  if (/(?:^|[\s(=,[{])[rf]?["'`]$|\\n$/.test(before) && /^["'`\\]/.test(after)) return true;
  if (/"\s*:\s*"(?:[^"\\]|\\.)*$/.test(line.slice(Math.max(0, index - MAX_LOOK_BACK), index))) return true;
  if (/\S $/.test(before) && /^(?:[.,;:)\\]| [a-z])/.test(after)) return true;
  return /^(?:\+|\t| {4})\s*\S/.test(before) || (tag.startsWith("[") && /\w$/.test(before) && !tag.includes("/"));
}

/** Which lines stand between a pair of fences or of markers. Reasoning often leaves one open, and that hides nothing. */
function linesInEdits(lines: readonly string[]): boolean[] {
  const inside = lines.map(() => false);
  let fenceAt: number | undefined;
  let blockAt: number | undefined;
  for (const [at, line] of lines.entries()) {
    const role = PATCH_MARKERS.get(line.trim()) ?? markerOn(line)?.role;
    if (role === "open") blockAt = at;
    else if (role === "close" && blockAt !== undefined) {
      inside.fill(true, blockAt + 1, at);
      // A fence that the edit only quotes opens nothing.
      if (fenceAt !== undefined && fenceAt > blockAt) fenceAt = undefined;
      blockAt = undefined;
    } else if (fenceAt !== undefined && isClosingFence(line)) {
      inside.fill(true, fenceAt + 1, at);
      fenceAt = undefined;
    } else if (fenceOn(line)) fenceAt = at;
  }
  return inside;
}
