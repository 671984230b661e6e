import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plainText } from "../base/plain-text.js";
import { initRepo } from "../exec/git-repo.js";
import { writeTree } from "../exec/write-tree.js";
import { blobText } from "../schema/blobs.js";
import type { Trial } from "../schema/scoring.js";
import { applyChanges, type Tree, withText } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { judgeRounds } from "../score/recorded-rounds.js";
import { sequenceOf } from "../score/sequence.js";

/**
 * Writes a trial as a git repository: `main` has a commit for each round, and `extracted` one more with the code as
 * it was meant. The repository is made anew from the snapshots, since a reply can edit the `.git` that Aider had.
 */
export async function keepRepository(folder: string, trial: Trial, tools: ScoringTools): Promise<void> {
  const { recording, scoring } = trial;
  const { scenario, blobs } = tools;
  const documents = applyChanges({}, ...recording.rounds.map((round) => round.documents));
  mkdirSync(folder, { recursive: true });
  const git = await initRepo(folder);
  const lay = async (files: Tree): Promise<void> => {
    for (const name of readdirSync(folder)) if (name !== ".git") rmSync(join(folder, name), { recursive: true });
    writeTree(folder, { ...documents, ...files }, blobs);
    await git.raw(["add", "--all", "--force", "--verbose"]);
  };
  const commit = async (files: Tree, subject: string, body: string): Promise<void> => {
    await lay(files);
    writeFileSync(join(folder, ".git/COMMIT_EDITMSG"), plainText(`${subject}\n\n${body}\n`));
    await git.raw(["commit", "--allow-empty", "--cleanup=verbatim", "--file=.git/COMMIT_EDITMSG"]);
  };

  await commit(scenario.files, "Start", `${recording.job.id}\n${scoring.verdict}: ${scoring.reason}`);
  const rounds = await judgeRounds(recording, tools);
  for (const { round, number, trees } of rounds) {
    const said = round.aider ? `\n\nAider said:\n\n${blobText(blobs, round.aider.output)}` : "";
    const subject = `Round ${number}: ${scoring.rounds[number - 1]?.effect ?? "raw"}`;
    await commit(trees.after, subject, `The reply:\n\n${blobText(blobs, round.reply)}${said}`);
  }

  const { files, unreadable } = await sequenceOf(rounds);
  const { rescue } = scoring;
  const left = unreadable ? ` An edit of round ${unreadable} is left out: what it meant cannot be told.` : "";
  await git.raw(["checkout", "-b", "extracted"]);
  await commit(
    rescue ? applyChanges(scenario.files, rescue.files) : withText(scenario.files, files, blobs),
    "Extracted code",
    rescue ? scoring.reason : `The files as they would be had the replies been applied as they were meant.${left}`,
  );
  await git.raw(["symbolic-ref", "HEAD", "refs/heads/main"]);
  await lay(rounds.at(-1)?.trees.after ?? scenario.files);
}
