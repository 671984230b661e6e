import type { Arm } from "../schema/job.js";
import { aider } from "./aider/tool.js";
import { checkAiderArgs } from "./aider/user-settings.js";
import { raw } from "./raw/tool.js";
import type { Tool } from "./tool.js";

/** Every tool, by the name that an arm's `tool` holds. */
export const TOOLS: Record<Arm["tool"], Tool> = { aider, raw };

/** The arm with further flags for its tool. A flag that a trial cannot take is refused. */
export function withExtraArgs(arm: Arm, args: readonly string[]): Arm {
  const checked = checkAiderArgs(args);
  return arm.tool === "raw" ? arm : { ...arm, args: [...arm.args, ...checked] };
}
