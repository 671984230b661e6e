import type { Arm } from "../schema/job.js";
import { aider } from "./aider/tool.js";
import { raw } from "./raw/tool.js";
import type { Tool } from "./tool.js";

/** Every tool, by the name that an arm's `tool` holds. */
export const TOOLS: Record<Arm["tool"], Tool> = { aider, raw };
