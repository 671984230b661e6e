import { hasOwnSettings } from "../../schema/job.js";
import { withOwnSettings } from "../aider/own-settings.js";
import type { Tool } from "../tool.js";
import { rawTurn } from "./turn.js";

const SILENT = { note() {}, warn() {} };

/** The baseline: the model's API, with no tool in between. */
export const raw: Tool = {
  stockArms: [{ name: "raw", tool: "raw", documents: {} }],

  /** It is asked with the arguments that the user's settings give Aider. The documents of a config are Aider's alone. */
  configure(arm, settings) {
    // Whatever is left out of the settings has been named for Aider's arm.
    const configured = withOwnSettings(arm, { ...settings, readDocuments: () => ({}), logger: SILENT });
    return hasOwnSettings(configured) ? configured : arm;
  },

  version: async () => undefined,
  prepare: async () => ({ takeTurn: rawTurn, close: async () => {} }),
};
