import { isLockFile } from "../../exec/setup/manifests.js";
import { languageOf } from "../../syntax/languages.js";
import { isOwnCode, isTestFile } from "../file-roles.js";
import { git } from "../git.js";
import { isInScope, type Project } from "../project.js";
import type { Reason } from "./reasons.js";

export interface Commit {
  id: string;
  subject: string;
  /** Why it can give no scenario, where its list of files shows that. */
  unfit?: Reason;
}

interface LogEntry {
  id: string;
  parents: string[];
  subject: string;
  /** With the number of lines added and removed. */
  files: Array<{ path: string; lines: number }>;
}

/** Limits on a commit's code, without its tests and documents. */
export const MOST_CODE_FILES = 6;
export const MOST_CODE_LINES = 300;
const PAGE = 100;
/** Source files for which there is no grammar here. With --test, they give scenarios too. */
const OTHER_CODE = /\.(vue|svelte|rb|php|kt|swift|scala|cs|exs?|lua|sh|zig|dart|hs|ml|pl|r)$/i;

/** The commits that touch a project, newest first. */
export async function* commitsOf(project: Project, head: string): AsyncGenerator<Commit> {
  const mainMerges = await git(project.root, ["rev-list", "--first-parent", "--merges", head]);
  for (let skip = 0; ; skip += PAGE) {
    const page = await readLog(project, [`--skip=${skip}`, `--max-count=${PAGE}`, head]);
    for (const entry of page) {
      const isMerge = entry.parents.length > 1;
      const isWhole = !isMerge || (mainMerges.includes(entry.id) && (await isOnlyChance(entry, project)));
      yield { id: entry.id, subject: entry.subject, unfit: isWhole ? whyUnfit(entry, project) : "merge" };
    }
    if (page.length < PAGE) return;
  }
}

/** A branch whose code and tests came in separate commits can give a scenario only as a whole, through its merge. */
async function isOnlyChance(merge: LogEntry, project: Project): Promise<boolean> {
  if (whyUnfit(merge, project)) return false;
  const branch = await readLog(project, ["--no-merges", `${merge.parents[0]}..${merge.id}`]);
  return branch.every((entry) => whyUnfit(entry, project) !== undefined);
}

function whyUnfit({ parents, files }: LogEntry, project: Project): Reason | undefined {
  if (parents.length === 0) return "first";
  const own = files.filter(({ path }) => isInScope(path, project));
  const isCode = (path: string): boolean =>
    isOwnCode(path) && (languageOf(path) !== undefined || OTHER_CODE.test(path));
  if (!own.some(({ path }) => isCode(path))) return "no-code";
  // Whether a Rust file's own tests changed shows only in its text.
  if (!own.some(({ path }) => isTestFile(path) || path.endsWith(".rs"))) return "no-tests";
  const code = files.filter(({ path }) => isOwnCode(path) && !isLockFile(path));
  const lines = code.reduce((sum, file) => sum + file.lines, 0);
  return code.length > MOST_CODE_FILES || lines > MOST_CODE_LINES ? "too-large" : undefined;
}

async function readLog({ root, scope }: Project, range: string[]): Promise<LogEntry[]> {
  const format = ["--format=%x01%H%x02%P%x02%s", "--encoding=UTF-8", "--no-show-signature", "--no-color", "-z"];
  const diff = [
    "--numstat",
    "--no-renames",
    "--no-textconv",
    "--diff-merges=first-parent",
    "--relative",
    "--full-diff",
  ];
  const log = await git(root, ["log", "--date-order", "--full-history", ...format, ...diff, ...range, "--", scope]);
  return log
    .split("\x01")
    .slice(1)
    .map((text) => {
      const [header = "", ...rows] = text.split("\0");
      const [id = "", parents = "", subject = ""] = header.split("\x02");
      const files = rows.flatMap((row) => {
        const [, added, removed, path] = /^\n?(\S+)\t(\S+)\t(.*)$/s.exec(row) ?? [];
        return path ? { path, lines: Number(added) + Number(removed) || 0 } : [];
      });
      return { id, subject, parents: parents.split(" ").filter(Boolean), files };
    });
}
