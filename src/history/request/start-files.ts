// Finds the files as they were when a request's first reply was written. An LLM log shows them, and so does a commit
// of the same turn. Otherwise several versions are possible: the last commit before the reply, each commit since, and
// the working tree with the request's own edits put back. The one that lacks the fewest lines of the reply's SEARCH
// text is taken, and of equals the oldest. What the user has changed since then shows as a change, and is kept.

import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { linesMissingFrom } from "../compare-text.js";
import { inItsChat } from "../losses.js";
import { blocksOf } from "../read-logged.js";
import { type Basis, commitBasis, givenBasis, withOverlay } from "../repository/basis.js";
import { textAt, textFiles } from "../repository/file-source.js";
import { gitRoot, listCommits } from "../repository/git.js";
import { type OwnCommit, shownFiles } from "./known-files.js";
import { rewind } from "./landed-blocks.js";
import { fitsReport, pastCommits } from "./past-commits.js";
import type { Request } from "./requests.js";

const MOST_LATER_COMMITS = 10;

/** `own` is the commit of the first reply, if it has one. */
export async function startFiles(request: Request, root: string, own: OwnCommit | undefined): Promise<Basis> {
  const [first] = request;
  const basis = own?.before ?? (await likeliestFiles(request, root));
  const shown = shownFiles(first, basis.source);
  const failedPaths = first.failure?.blocks.map(({ path }) => path) ?? [];
  const lacksFile = failedPaths.some((path) => !Object.hasOwn(shown, path) && basis.source.has(path));
  if (Object.keys(shown).length === 0 || lacksFile) return basis;
  return { ...withOverlay(basis, shown), kind: "llm-log", tentative: false };
}

async function likeliestFiles(request: Request, root: string): Promise<Basis> {
  const [first] = request;
  const hasCommits = gitRoot(root) !== undefined;
  const named = hasCommits ? pastCommits(first, root) : [];
  const certain = named.find(({ tentative }) => !tentative);
  if (certain) return certain;

  const present = givenBasis(root, undefined);
  const rewound = { ...withOverlay(present, await rewind(request, present.source)), tentative: true };
  const commits = hasCommits ? possibleCommits(first, named, root) : [];
  // Edits that Aider left uncommitted earlier in the chat are in no commit of that time.
  const candidates = first.inChat?.commits.hasUncommittedEdits ? [rewound, ...commits] : [...commits, rewound];
  let best = { basis: rewound, misfit: Number.POSITIVE_INFINITY };
  for (const basis of candidates.filter(({ source }) => fitsReport(first, source))) {
    const misfit = await misfitOf(first, basis, present);
    if (misfit < best.misfit) best = { basis, misfit };
    if (misfit === 0) break;
  }
  return best.basis;
}

/** The oldest first. */
function possibleCommits({ time }: LoggedReply, named: readonly Basis[], root: string): Basis[] {
  const namedIds = named.flatMap(({ commit }) => commit ?? []).reverse();
  const atChatStart = time === undefined ? [] : listCommits(root, ["--max-count=1", `--before=${time}`, "HEAD"]);
  const oldest = namedIds.length > 0 ? namedIds : atChatStart;
  const since = listCommits(root, [oldest[0] ? `${oldest[0]}..HEAD` : "HEAD"]).reverse();
  const ids = new Set([...oldest, ...since.slice(0, MOST_LATER_COMMITS), ...since.slice(-1)]);
  return [...ids].map((id) => commitBasis(root, id, true));
}

/** How many lines of a reply's SEARCH text the files lack. A file that is in the chat and in no commit counts too. */
async function misfitOf(reply: LoggedReply, { source }: Basis, present: Basis): Promise<number> {
  let misfit = 0;
  for (const { path, search } of await blocksOf({ ...inItsChat(reply), files: textFiles(source) })) {
    const text = path === null ? undefined : textAt(source, path);
    misfit += linesMissingFrom(text ?? "", search).length;
    const wasThere = path !== null && reply.editable.includes(path) && present.source.has(path);
    if (text === undefined && wasThere) misfit += 1;
  }
  return misfit;
}
