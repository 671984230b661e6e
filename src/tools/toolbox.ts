import type { Arm } from "../schema/job.js";
import { TOOLS } from "./list.js";
import type { PreparedTool, ToolOptions } from "./tool.js";

/** The version of each tool that has one, by the tool's name. */
export type ToolVersions = Partial<Record<Arm["tool"], string>>;

/** This machine's tools. Each is prepared once, when an arm first needs it. */
export class Toolbox {
  readonly #prepared = new Map<Arm["tool"], Promise<PreparedTool>>();

  constructor(private readonly options: ToolOptions) {}

  toolFor({ tool }: Pick<Arm, "tool">): Promise<PreparedTool> {
    const prepared = this.#prepared.get(tool) ?? TOOLS[tool].prepare(this.options);
    this.#prepared.set(tool, prepared);
    return prepared;
  }

  /** Gets the tools of these arms ready ahead of their first trial. */
  prepare(arms: readonly Pick<Arm, "tool">[]): Promise<ToolVersions> {
    return versionsOf(arms, async (arm) => (await this.toolFor(arm)).version);
  }

  /** What `prepare` would give, without installing anything. */
  versions(arms: readonly Pick<Arm, "tool">[]): Promise<ToolVersions> {
    return versionsOf(arms, ({ tool }) => TOOLS[tool].version(this.options));
  }

  async close(): Promise<void> {
    const results = await Promise.allSettled(this.#prepared.values());
    await Promise.all(results.map((result) => result.status === "fulfilled" && result.value.close()));
  }
}

async function versionsOf(
  arms: readonly Pick<Arm, "tool">[],
  versionOf: (arm: Pick<Arm, "tool">) => Promise<string | undefined>,
): Promise<ToolVersions> {
  const versions: ToolVersions = {};
  for (const tool of new Set(arms.map((arm) => arm.tool))) {
    const version = await versionOf({ tool });
    if (version !== undefined) versions[tool] = version;
  }
  return versions;
}
