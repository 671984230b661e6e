import { TooLargeError } from "../../edit/limits.js";
import { staysLost } from "../request/lost-requests.js";
import { type RebuiltRequest, type RebuiltRound, rebuildRequest } from "../request/rebuild.js";
import type { Request } from "../request/requests.js";
import type { BlockFailure } from "./causes.js";
import type { AuditedReply } from "./tally.js";

/**
 * Adds to a request's replies what Aider did not report: blocks that its commits show to have gone astray, and a
 * request of which only a part landed. `audited` has one entry for each reply.
 */
export async function addSilentLosses(
  request: Request,
  audited: AuditedReply[],
  root: string | undefined,
): Promise<void> {
  const hasLanded = request.some(({ outcome, failure }) => outcome === "applied" || failure?.othersApplied);
  const hasCommit = request.some(({ inChat }) => inChat?.commits.own !== undefined);
  if (!hasLanded || (!hasCommit && audited.every(({ loss }) => !loss))) return;

  const rebuilt = root === undefined ? undefined : await rebuildUnlessTooLarge(request, root);
  for (const round of rebuilt?.rounds ?? []) {
    const reply = audited[request.indexOf(round.reply)];
    if (reply && round.isCertain) reply.isUnchecked = false;
    if (!reply || reply.loss || !round.loss) continue;
    reply.loss = round.loss;
    reply.failures = silentFailures(round);
  }
  const last = audited.at(-1);
  if (last) last.endsHalfApplied = isHalfApplied(audited, rebuilt);
}

async function rebuildUnlessTooLarge(request: Request, root: string): Promise<RebuiltRequest | undefined> {
  try {
    return await rebuildRequest(request, root);
  } catch (error) {
    if (error instanceof TooLargeError) return undefined;
    throw error;
  }
}

function silentFailures({ judged, loss }: RebuiltRound): BlockFailure[] {
  const { analysis, delivery } = judged;
  const isDoubt = loss === "ambiguous";
  const astray = analysis.blocks.filter(({ match }, at) => !delivery.landed[at] || (isDoubt && match === "ambiguous"));
  // Where every block landed, one of them did damage besides.
  const faulty = analysis.blocks.filter(({ causes }) => causes.length > 0);
  return (astray.length > 0 ? astray : faulty).map(({ path, causes, match, matchLines }) => ({
    path: path ?? "",
    causes: match === "ambiguous" ? [...new Set([...causes, "ambiguous" as const])] : causes,
    basis: "commit",
    tentative: isDoubt,
    silent: true,
    matchLines,
  }));
}

function isHalfApplied(audited: readonly AuditedReply[], rebuilt: RebuiltRequest | undefined): boolean {
  const losses = audited.flatMap(({ loss }) => (loss && loss !== "ambiguous" ? [loss] : []));
  if (losses.length === 0) return false;
  // Without the files of that time, it is sure only where the last reply with an edit lost it.
  if (!rebuilt || (rebuilt.start.tentative && rebuilt.unreadable)) {
    return audited.findLast(({ blocks }) => blocks > 0)?.loss !== undefined;
  }
  const someBlockLanded = rebuilt.rounds.some(({ judged }) => judged.delivery.landed.includes(true));
  return someBlockLanded && staysLost({ ...rebuilt, readings: rebuilt.readings.slice(0, 1) });
}
