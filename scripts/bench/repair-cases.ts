import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { packagePath } from "../../src/base/package.js";
import type { TextFiles } from "../../src/edit/types.js";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import { findAider } from "../../src/tools/aider/install.js";
import { hookVariables } from "../../src/tools/aider/repair/hook.js";
import { listenForHook } from "../../src/tools/aider/repair/interactive.js";

/** A reply, and the files in the chat. */
export interface RepairCase {
  format: string;
  reply: string;
  files: TextFiles;
}

const appliedSchema = z.object({
  changes: z.record(z.string(), z.string()),
  rejected: z.boolean(),
  /** The lines that the hook printed. */
  said: z.array(z.string()),
  /** From the finished reply to the written files, on the clock. */
  ms: z.number(),
});
const resultSchema = z.object({ plain: appliedSchema, repairing: appliedSchema });
export type RepairResult = z.infer<typeof resultSchema>;

const MODEL = "openai/unused";
const SWITCHES =
  "--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls " +
  "--disable-playwright --yes-always --no-pretty --no-fancy-input --no-git --model-metadata-file metadata.json";

/** What real Aider makes of each reply, without the hook and with it. */
export async function applyCases(cases: readonly RepairCase[]): Promise<RepairResult[]> {
  const { python } = await findAider();
  const home = scratchFolder("repair-");
  writeFileSync(join(home, "metadata.json"), JSON.stringify({ [MODEL]: { mode: "chat" } }));
  const { server, address } = await listenForHook();
  const env = {
    ...hookVariables(address, packagePath("src/tools/aider/repair")),
    HOME: home,
    PATH: process.env.PATH,
    OPENAI_API_BASE: address,
    OPENAI_API_KEY: "none",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    HF_HUB_OFFLINE: "1",
    BROWSER: "true",
  };
  try {
    const args = [packagePath("scripts/bench/repair-cases.py"), ...SWITCHES.split(" "), "--model", MODEL];
    const options = { input: JSON.stringify(cases), env, extendEnv: false, cwd: home, maxBuffer: 2 ** 29 };
    const { stdout } = await execa(python, args, options);
    return z.array(resultSchema).parse(JSON.parse(stdout.slice(stdout.lastIndexOf("\n") + 1)));
  } finally {
    server.close();
  }
}
