import { hash } from "node:crypto";
import { TooLargeError } from "../edit/limits.js";
import { readReply } from "../edit/read.js";
import type { ReplyContext } from "../edit/types.js";
import type { Cause, Match } from "../schema/vocabulary.js";
import type { Exchange, FailedBlock } from "../tools/aider/logs/exchange.js";
import { pastCommits, squeezed } from "./past.js";
import { questionOf } from "./reply-edits.js";
import { textFiles } from "./source.js";

/** Why one block failed. With no causes, that is unknown. */
export interface Finding {
  path: string;
  causes: (Cause | "ambiguous")[];
  basis: "llm-log" | "commit" | "excerpt" | "none";
  tentative: boolean;
}

/** A block, read against the files. It holds none of their text, so that a long log's can all be kept. */
export interface Reading {
  search: string;
  path: string | null;
  match: Match | null;
  causes: Cause[];
}

/** Aider's own matching gets past none of these. */
const FATAL: readonly Cause[] = ["not-in-file", "near-miss", "unicode", "skipped-lines", "already-applied", "stale"];

/** A cause for each block that Aider reported, from the best evidence there is. */
export async function findCauses(exchange: Exchange, logged?: Reading[], root?: string): Promise<Finding[]> {
  const { blocks = [], count = 0 } = exchange.failure ?? {};
  const found = blocks.map((block) => logged && findingFor(block, logged, "llm-log", false));
  for (const past of root && found.includes(undefined) ? pastCommits(exchange, root) : []) {
    const readings = await readingsOf({
      ...questionOf(exchange),
      files: textFiles(past.source),
      earlier: past.earlier,
    });
    for (const [at, block] of blocks.entries()) {
      const finding = findingFor(block, readings, "commit", !past.isCertain);
      // A file that git does not track is in no commit, and was there all the same.
      if (past.source.has(block.path) || finding?.causes.includes("filename")) found[at] ??= finding;
    }
    if (!found.includes(undefined)) break;
  }
  const findings: Finding[] = [];
  for (const [at, block] of blocks.entries()) findings.push(found[at] ?? (await fromExcerpt(block)));
  const unlisted = Array.from({ length: Math.min(count - blocks.length, 1000) }, () => unknown(""));
  return [...findings.map((finding) => withDoubt(finding, exchange)), ...unlisted];
}

/** The blocks of a reply in an LLM log, against the files in its request. */
export async function readLogged(exchange: Exchange): Promise<Reading[]> {
  const { files = {}, earlier } = exchange.shown ?? {};
  const readings = await readingsOf({ ...questionOf(exchange), files, earlier });
  return readings.filter(({ path }) => path !== null && Object.hasOwn(files, path));
}

/** The last failure of a turn is in no request. It shows only in a SEARCH that cannot have matched. */
export function unreported({ format, outcome }: Exchange, logged: readonly Reading[]): Finding[] {
  if (outcome !== "none" || !/^(?:editor-)?diff/.test(format)) return [];
  return logged
    .filter(({ match, causes }) => match === "none" && causes.some((cause) => FATAL.includes(cause)))
    .map(({ path, causes }) => ({ path: path ?? "", causes, basis: "llm-log", tentative: false }));
}

/** The same for a text in either kind of log. */
export function textKey(text: string): string {
  return hash("sha1", squeezed(text), "base64");
}

async function readingsOf(context: ReplyContext): Promise<Reading[]> {
  try {
    const { blocks } = await readReply(context);
    return blocks.map(({ search, path, match, causes }) => ({
      search: textKey(search),
      match,
      causes,
      // A slice of a string would keep all of it in memory.
      path: path && Buffer.from(path).toString(),
    }));
  } catch (error) {
    if (error instanceof TooLargeError) return [];
    throw error;
  }
}

function findingFor(
  { path, search, hint }: FailedBlock,
  readings: readonly Reading[],
  basis: Finding["basis"],
  tentative: boolean,
): Finding | undefined {
  if (hint === "several-matches") return { path, causes: ["ambiguous"], basis, tentative: false };
  const key = textKey(search);
  const faulty = readings.filter(({ causes }) => causes.length > 0);
  const reading =
    faulty.findLast((one) => one.search === key && one.path === path) ??
    faulty.findLast((one) => one.search === key) ??
    // Aider ends SEARCH at the first line that looks like a divider, so its echo is of other text.
    faulty.find((one) => one.path === path && one.causes.includes("marker-in-content"));
  return reading && { path, causes: reading.causes, basis, tentative };
}

async function fromExcerpt({ path, search, replace, excerpt, hint }: FailedBlock): Promise<Finding> {
  if (hint === "several-matches") return { path, causes: ["ambiguous"], basis: "excerpt", tentative: false };
  const reply = `${path}\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;
  const chat = { editable: [path], readOnly: [], cutOff: false, format: "diff" as const };
  const [reading] = excerpt === undefined ? [] : await readingsOf({ ...chat, reply, files: { [path]: excerpt } });
  const seen = reading?.match === "none" ? reading.causes : [];
  const causes: Cause[] = hint && seen.every((cause) => cause === "not-in-file") ? ["already-applied"] : seen;
  return causes.length > 0 ? { path, causes, basis: "excerpt", tentative: true } : unknown(path);
}

/** The editor that stripped the history may be the cause of a difference in trailing spaces. */
function withDoubt(finding: Finding, { isStripped }: Exchange): Finding {
  const inDoubt = isStripped && finding.basis === "commit" && finding.causes.includes("trailing-space");
  return inDoubt ? { ...finding, tentative: true } : finding;
}

function unknown(path: string): Finding {
  return { path, causes: [], basis: "none", tentative: false };
}
