import { plainText } from "../base/plain-text.js";
import { isScripted, type Job, repairs } from "../schema/job.js";
import type { Round } from "../schema/recording.js";
import type { ScoredRound } from "../schema/scoring.js";
import { CAUSES, DROP_REASONS, EFFECTS } from "../schema/vocabulary.js";

/** The first page of an exported reproduction. Text from the run stands in a code block, where it stays text. */
export function exportReadme(round: Round, scored: ScoredRound, aiderVersion: string, { model, arm }: Job): string {
  const facts = [
    `Aider ${aiderVersion}, edit format ${round.format}`,
    `Model: ${model.id}${isScripted(model) ? " (a scripted stand-in, not a real model)" : ""}`,
    ...(repairs(arm)
      ? ["The trial ran with patchbench's repair. This runs plain Aider, so its bytes may differ."]
      : []),
    EFFECTS[scored.effect ?? "none"],
    ...(scored.dropReason ? [DROP_REASONS[scored.dropReason]] : []),
    ...scored.damage,
    ...scored.blocks.flatMap(({ path, causes }, index) =>
      causes.map((cause) => `Block ${index + 1}, ${path ?? "no file"}: ${CAUSES[cause]}`),
    ),
  ];
  return `# What Aider does with one reply

${plainText(facts.join("\n")).replace(/^/gm, "    ")}

Run \`python3 reproduce.py\`, or \`python3 reproduce.py PATH/TO/aider\`. It needs Aider and git, and no model, key or
network. It serves the reply on 127.0.0.1 to Aider, in a temporary repository, and prints what Aider wrote. It exits 0
if those are the bytes in \`written/\`, 1 if they are not, and 2 if Aider did not ask for the reply.

| Path | Holds |
|---|---|
| \`files/\` | The files in the chat, before the reply. The repository's other files are created empty. |
| \`reply.md\` | The reply, for reading. |
| \`written/\` | The files that Aider changed, if any. |
| \`meant/\` | The changed files as the reply meant them, where that can be told. |
| \`reproduction.json\` | Aider's arguments and settings, and the reply as it is served. |
`;
}
