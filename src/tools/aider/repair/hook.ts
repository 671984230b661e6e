import { join } from "node:path";
import { messageOf } from "../../../base/errors.js";

/** The file that puts the hook into Aider, in this folder. */
export const START_SCRIPT = "start.py";

/** In a trial the limit only catches a hang: a busy machine must not change a verdict. */
const SECONDS_IN_A_TRIAL = 120;

/** The variables that turn the hook on. It posts to `address`/repair. `folder` is this folder, as Aider sees it. */
export function hookVariables(address: string, folder: string, seconds = SECONDS_IN_A_TRIAL): Record<string, string> {
  return {
    PATCHBENCH_REPAIR: `${address}/repair`,
    PATCHBENCH_REPAIR_SECONDS: String(seconds),
    PATCHBENCH_REPAIR_HOOK: join(folder, START_SCRIPT),
  };
}

/** Answers the hook's question about one reply. Both are JSON. It never throws, and it reads no file of the user's. */
export async function answerHook(question: Buffer): Promise<string> {
  try {
    const { answerQuestion } = await import("./answer.js");
    return JSON.stringify(await answerQuestion(JSON.parse(question.toString())));
  } catch (error) {
    return JSON.stringify({ error: messageOf(error) });
  }
}
