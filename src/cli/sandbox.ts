import { chooseSandbox, type Sandbox, type SandboxMode, sandboxWarning } from "../exec/sandbox/sandbox.js";
import { warn } from "./print.js";

/** The sandbox for `--sandbox`, with the one warning where it cannot be had. */
export async function openSandbox(mode: SandboxMode): Promise<Sandbox> {
  const sandbox = await chooseSandbox(mode);
  const warning = sandboxWarning(sandbox);
  if (warning) warn(warning);
  return sandbox;
}
