import { AIDER_FORMATS } from "../../schema/job.js";
import type { Tool } from "../tool.js";
import { AIDER_VERSION, findAider } from "./install.js";
import { withOwnSettings } from "./own-settings.js";
import { AiderPool } from "./process/pool.js";
import { aiderTurn } from "./turn.js";

/** Real Aider, run in the sandbox on a throwaway repository. */
export const aider: Tool = {
  stockArms: AIDER_FORMATS.map((format) => ({
    name: `aider:${format}`,
    tool: "aider",
    format,
    args: [],
    config: {},
    modelSettings: [],
    documents: {},
  })),

  configure(arm, settings) {
    if (arm.tool !== "aider") return arm;
    const editorModel = arm.format === "architect" || arm.format === "auto" ? settings.editorModel() : undefined;
    return withOwnSettings(editorModel ? { ...arm, editorModel } : arm, settings);
  },

  async version({ aider: path }) {
    return path === undefined ? AIDER_VERSION : (await findAider(path)).version;
  },

  async prepare({ aider: path, sandbox, cold = false, logger }) {
    const pool = new AiderPool(await findAider(path, logger.note), sandbox, !cold, logger.warn);
    return {
      version: pool.aider.version,
      takeTurn: (turn, context) => aiderTurn(turn, context, pool),
      close: () => pool.close(),
    };
  },
};
