import { execa } from "execa";
import { packagePath } from "../../src/base/package.js";

const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

export interface Measured {
  /** On the clock of `performance.now`, in seconds. */
  started: number;
  ended: number;
  /** The peak of the patchbench process alone. */
  megabytes: number;
}

export function secondsNow(): number {
  return performance.now() / 1000;
}

/** Runs the built command, and fails if it does. */
export async function measurePatchbench(
  args: string[],
  cwd: string,
  env: Record<string, string> = {},
): Promise<Measured> {
  const nodeArgs = ["--import", PRINT_PEAK_MEMORY, packagePath("dist/cli/main.js"), ...args];
  const started = secondsNow();
  const { stderr } = await execa(process.execPath, nodeArgs, { cwd, env, stdout: "ignore" });
  return { started, ended: secondsNow(), megabytes: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024 };
}
