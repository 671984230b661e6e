import { readReply } from "../../edit/read.js";
import type { ReadBlock, ReplyAnalysis, ReplyContext, TextFiles } from "../../edit/types.js";
import { type FileSource, type Obstacle, textFiles } from "../repository/file-source.js";

/** A reply, with what is known of the chat that it came from. */
export type Question = Omit<ReplyContext, "files">;

export interface Explanation {
  blocks: ReadBlock[];
  /** The changed files as they were meant; `null` when that cannot be told. */
  extracted: TextFiles | null;
  /** The changed files by those blocks alone whose meaning can be told. */
  partial: TextFiles;
  /** The changed files with an ambiguous block at another of its matches. */
  alternatives: TextFiles[];
  /** The files that it was read against. */
  before: TextFiles;
}

/** Reads a reply against a user's repository, where a path may also be a link, a folder or a binary file. */
export async function explainReply(question: Question, source: FileSource): Promise<Explanation> {
  const before = textFiles(source);
  let analysis = await readReply({ ...question, files: before });
  const obstacles = obstaclesTo(analysis, before, source);
  if (obstacles.size > 0) {
    analysis = await readReply({ ...question, files: before, readOnly: [...question.readOnly, ...obstacles.keys()] });
  }
  const blocks = analysis.blocks.map((block) => withObstacle(block, obstacles.get(block.path ?? "")));
  const real = (files: TextFiles): TextFiles =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [source.resolve?.(path) ?? path, text]));
  const whole = [...obstacles.values()].every(({ outside }) => outside) ? analysis.extracted : null;
  const extracted = whole && real(whole);
  // Two names of one file would each get only their own changes.
  const isClear = whole !== null && Object.keys(whole).length === Object.keys(extracted ?? {}).length;
  return {
    blocks,
    extracted: isClear ? extracted : null,
    get partial() {
      return real(analysis.extractOnly(blocks.flatMap((block, at) => (block.extracted ? at : []))));
    },
    alternatives: isClear ? analysis.alternatives.map(real) : [],
    before,
  };
}

function obstaclesTo({ blocks }: ReplyAnalysis, files: TextFiles, source: FileSource): Map<string, Obstacle> {
  const obstacles = new Map<string, Obstacle>();
  for (const { path, causes } of blocks) {
    if (path === null || causes.includes("protected-path") || files[path] !== undefined) continue;
    const found = source.read(path);
    if (typeof found === "object") obstacles.set(path, found);
  }
  return obstacles;
}

function withObstacle(block: ReadBlock, obstacle: Obstacle | undefined): ReadBlock {
  if (!obstacle) return block;
  return {
    ...block,
    causes: ["protected-path"],
    evidence: [{ cause: "protected-path", note: `${block.path} ${obstacle.reason}.` }],
    extracted: false,
  };
}
