import {
  chooseSandbox,
  type Sandbox,
  type SandboxMode,
  type SandboxNeeds,
  sandboxWarning,
} from "../exec/sandbox/sandbox.js";
import { warn } from "./print.js";

/** The sandbox for `--sandbox`, with a warning where bundled code goes on without one. */
export async function openSandbox(mode: SandboxMode, needs?: SandboxNeeds): Promise<Sandbox> {
  const sandbox = await chooseSandbox(mode, needs);
  const warning = sandboxWarning(sandbox);
  if (warning) warn(warning);
  return sandbox;
}
