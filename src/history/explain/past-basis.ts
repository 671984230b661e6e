import type { TextFiles } from "../../edit/types.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { commitFiles } from "../repository/commit-files.js";
import { type FileSource, overlay, textFiles } from "../repository/file-source.js";
import { gitRoot } from "../repository/git.js";
import { pastCommits } from "../request/past-commits.js";
import { type Basis, givenBasis } from "./basis.js";

/** Python ends a line at each of these, so an LLM log has a newline in their place. */
const LINE_ENDS = new RegExp(`\r\n|[\r\v\f${String.fromCharCode(0x1c, 0x1d, 0x1e)}\x85\u2028\u2029]`, "g");

/** The best there is of the files when a reply was written, and of those before them. */
export function pastBasis(exchange: LoggedReply, root: string): { basis: Basis; earlier: TextFiles[] } {
  const hasCommits = gitRoot(root) !== undefined;
  const [past] = hasCommits ? pastCommits(exchange, root) : [];
  const below: Basis = past
    ? { kind: "commit", source: past.source, commit: past.commit, tentative: !past.isCertain }
    : { ...givenBasis(root, undefined), tentative: true };
  const { files = {}, earlier = [] } = exchange.shown ?? {};
  const named = exchange.failure?.blocks.map(({ path }) => path) ?? [];
  if (Object.keys(files).length === 0 || named.some((path) => !(path in files) && below.source.has(path))) {
    return { basis: below, earlier: past?.earlier ?? (hasCommits ? [textFiles(commitFiles(root, "HEAD"))] : []) };
  }
  const logged = withRealBytes(files, below.source);
  return {
    basis: { kind: "llm-log", source: overlay(logged, below.source), commit: below.commit, logged, tentative: false },
    earlier,
  };
}

/** The log loses line ends. A path in it that leads out of the repository is left to be refused. */
function withRealBytes(files: TextFiles, source: FileSource): TextFiles {
  return Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) => {
      const real = source.read(path);
      if (typeof real === "object" && real.outside) return [];
      if (typeof real !== "string") return [[path, text]];
      if (real.replace(LINE_ENDS, "\n") === text) return [[path, real]];
      return [[path, real.includes("\r\n") && !/(?<!\r)\n/.test(real) ? text.replaceAll("\n", "\r\n") : text]];
    }),
  );
}
