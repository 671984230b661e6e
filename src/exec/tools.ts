import { messageOf, UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { OutsideTool, Progress, Provided } from "./tools/outside-tool.js";
import { vdmj } from "./tools/vdmj.js";
import { z3 } from "./tools/z3.js";

const TOOLS = new Map<string, OutsideTool>([
  ["vdmj", vdmj],
  ["z3", z3],
]);

/** The outside tools that a prompt may list under `needs`. */
export const TOOL_NAMES: readonly string[] = [...TOOLS.keys()];

const provided = new Map<string, Promise<Provided>>();

/** Finds or fetches each tool, once per process. One that is unknown or missing is a `UserError`. */
export async function provideTools(names: readonly string[], progress: Progress = () => {}): Promise<Provided> {
  const tools = names.map((name) => ({ name, tool: toolNamed(name) }));
  const all: Provided = { mounts: [], env: {} };
  for (const { name, tool } of tools) {
    const pending = provided.get(name) ?? tool.provide(progress);
    provided.set(name, pending);
    const { mounts, env } = await pending.catch((error: unknown) => {
      provided.delete(name);
      throw error;
    });
    all.mounts = [...new Set([...all.mounts, ...mounts])];
    Object.assign(all.env, env);
  }
  return all;
}

/** Whether a run could use the tool, and if not, how to get it. Downloads nothing. */
export async function toolStatus(name: string): Promise<{ ok: boolean; detail: string }> {
  const tool = toolNamed(name);
  try {
    return { ok: true, detail: await tool.describe() };
  } catch (error) {
    return { ok: false, detail: messageOf(error) };
  }
}

function toolNamed(name: string): OutsideTool {
  const tool = TOOLS.get(name);
  if (tool) return tool;
  throw new UserError(
    `There is no tool "${name}". The tools are ${TOOL_NAMES.join(", ")}.${didYouMean(name, TOOL_NAMES)}`,
  );
}
