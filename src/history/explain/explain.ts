import { existsSync, realpathSync } from "node:fs";
import type { ReadBlock, ReplyAnalysis, TextFiles } from "../../edit/types.js";
import type { EditFormat } from "../../schema/vocabulary.js";
import type { ReplyInChat } from "../losses.js";
import { type Basis, givenBasis } from "../repository/basis.js";
import type { FileSource } from "../repository/file-source.js";
import { readInRepository } from "../repository/read-reply.js";
import { repositoryPath } from "../repository/root.js";
import { pathInside } from "../repository/working-files.js";
import type { LostRequest } from "../request/lost-requests.js";
import { readSavedReply } from "./saved-reply.js";

/** What the user says of the chat that a reply came from. */
export interface ChatFlags {
  at?: string;
  edit?: string[];
  read?: string[];
  editFormat?: EditFormat;
}

export interface Explanation {
  /** The files that it was read against. */
  basis: Basis;
  blocks: ReadBlock[];
  /** The changed files in each way that it can be taken, the likeliest first. None where its meaning cannot be told. */
  readings: TextFiles[];
  /** The first reading, unless none is likelier than the rest. */
  extracted: TextFiles | null;
  /** The readings differ only in where the same code goes, so tests that pass show which was meant. */
  settledByTests: boolean;
  /** The changed files by those blocks alone whose meaning can be told. */
  partial(): TextFiles;
  /** Where it comes from a history. The readings are then those of the whole request. */
  request?: LostRequest;
}

/** Explains the reply in a file. `-` is standard input. */
export async function explainSavedReply(file: string, root: string, flags: ChatFlags): Promise<Explanation> {
  const reply = await readSavedReply(file);
  const isOnDisk = file !== "-" && existsSync(file) && !file.startsWith("/dev/");
  // A reply that was saved in the repository holds its own SEARCH text.
  const itself = isOnDisk ? pathInside(root, realpathSync(file)) : undefined;
  const inChat = withChatFlags({ reply, cutOff: false, format: "diff", editable: [], readOnly: [] }, root, flags);
  return explainReply(inChat, givenBasis(root, flags.at, itself ? [itself] : []));
}

export async function explainReply(reply: ReplyInChat, basis: Basis): Promise<Explanation> {
  const { analysis, blocks, isBlocked } = await readInRepository(reply, basis.source);
  const readings = analysis.readings.map((reading) => byRealPath(reading, basis.source));
  // Two names of one file would each get only their own changes.
  const sizeOf = (files: TextFiles = {}): number => Object.keys(files).length;
  const hasTwoNames = sizeOf(readings[0]) !== sizeOf(analysis.readings[0]);
  const clearBlocks = blocks.flatMap((block, at) => (block.extracted ? at : []));
  return {
    basis,
    blocks,
    ...chooseAmong(isBlocked || hasTwoNames ? [] : readings, [analysis]),
    partial: () => byRealPath(analysis.extractOnly(clearBlocks), basis.source),
  };
}

/** What the analyses of one reply, or of all those of a request, say of the choice between their readings. */
export function chooseAmong(
  readings: TextFiles[],
  analyses: readonly ReplyAnalysis[],
): Pick<Explanation, "readings" | "extracted" | "settledByTests"> {
  const isTie = readings.length > 1 && analyses.some(({ extracted, others }) => !extracted && others.length > 0);
  return {
    readings,
    extracted: isTie ? null : (readings[0] ?? null),
    settledByTests: analyses.every(({ others }) => others.every((other) => other.settledByTests)),
  };
}

export function withChatFlags(reply: ReplyInChat, root: string, { edit, read, editFormat }: ChatFlags): ReplyInChat {
  const inRepository = (path: string): string => repositoryPath(root, path);
  const editable = edit?.map(inRepository) ?? reply.editable;
  const readOnly = read?.map(inRepository) ?? reply.readOnly.filter((path) => !editable.includes(path));
  return { ...reply, editable, readOnly, format: editFormat ?? reply.format };
}

/** The files under the paths that links lead to. */
export function byRealPath(files: TextFiles, source: FileSource): TextFiles {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [source.resolve?.(path) ?? path, text]));
}
