import { readReply } from "../../edit/read.js";
import type { ReadBlock, ReplyAnalysis, ReplyContext } from "../../edit/types.js";
import type { ReplyInChat } from "../losses.js";
import { type FileSource, type Obstacle, textFiles } from "./file-source.js";

/** A reply, read against a user's repository. */
export interface ReadInRepository {
  /** The paths with an obstacle are read-only in it, so that none is taken for a new file. */
  context: ReplyContext;
  analysis: ReplyAnalysis;
  /** The analysis's blocks, of which those with an obstacle say what it is. */
  blocks: ReadBlock[];
  /** A block is meant for a file of the repository that cannot be edited as text, so no reading is complete. */
  isBlocked: boolean;
}

/** Reads a reply against a user's repository, where a path may also be a link, a folder or a binary file. */
export async function readInRepository(reply: ReplyInChat, source: FileSource): Promise<ReadInRepository> {
  let context: ReplyContext = { ...reply, files: textFiles(source) };
  let analysis = await readReply(context);
  const obstacles = obstaclesTo(analysis.blocks, source);
  if (obstacles.size > 0) {
    context = { ...context, readOnly: [...reply.readOnly, ...obstacles.keys()] };
    analysis = await readReply(context);
  }
  return {
    context,
    analysis,
    blocks: analysis.blocks.map((block) => withObstacle(block, obstacles.get(block.path ?? ""))),
    isBlocked: [...obstacles.values()].some(({ outside }) => !outside),
  };
}

function obstaclesTo(blocks: readonly ReadBlock[], source: FileSource): Map<string, Obstacle> {
  const obstacles = new Map<string, Obstacle>();
  for (const { path, causes } of blocks) {
    if (path === null || causes.includes("protected-path")) continue;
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
