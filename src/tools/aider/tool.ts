import type { PreparedTool, Tool } from "../tool.js";
import { AIDER_VERSION, findAider } from "./install.js";
import { AiderPool } from "./process/pool.js";
import { aiderTurn } from "./turn.js";

/** Real Aider, run in the sandbox on a throwaway repository. */
export const aider: Tool = {
  async version({ aider: path }) {
    return path === undefined ? AIDER_VERSION : (await findAider(path)).version;
  },

  async prepare({ aider: path, sandbox, cold = false, logger }) {
    return preparedAider(new AiderPool(await findAider(path, logger.note), sandbox, !cold, logger.warn));
  },
};

export function preparedAider(pool: AiderPool): PreparedTool {
  return {
    version: pool.aider.version,
    takeTurn: (turn, context) => aiderTurn(turn, context, pool),
    close: () => pool.close(),
  };
}
