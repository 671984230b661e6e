import type { Tool } from "../tool.js";
import { rawTurn } from "./turn.js";

/** The baseline: the model's API, with no tool in between. */
export const raw: Tool = {
  version: async () => undefined,
  prepare: async () => ({ takeTurn: rawTurn, close: async () => {} }),
};
