import type { Tree } from "../../schema/tree.js";
import { ToolFailed, type Turn, type TurnContext } from "../tool.js";
import { Observer } from "./observer.js";
import { LauncherDied } from "./process/aider-process.js";
import type { AiderPool } from "./process/pool.js";
import { prepareSession } from "./process/session.js";

/** Runs real Aider on one message, in a throwaway repository, and returns the files as it leaves them. */
export async function aiderTurn(turn: Turn, context: TurnContext, pool: AiderPool): Promise<Tree> {
  const { job, message, editable, readOnly, testCommand } = turn;
  const task = { job, message, editable, readOnly, testLoop: testCommand !== undefined };
  try {
    return await pool.use(async (launcher) => {
      const session = await prepareSession(launcher, task, { ...turn.files, ...turn.documents }, context.blobs);
      return new Observer(turn, context, launcher, session).watch();
    });
  } catch (error) {
    throw error instanceof LauncherDied ? new ToolFailed(error.message, true) : error;
  }
}
