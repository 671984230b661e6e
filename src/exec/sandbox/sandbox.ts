import { UserError } from "../../base/errors.js";
import { bubblewrap } from "./bubblewrap.js";
import { landlock } from "./landlock.js";
import { proveSandbox } from "./proof.js";
import { seatbelt } from "./seatbelt.js";
import type { Backend, Sandbox } from "./types.js";
import { UNCONFINED } from "./unconfined.js";

export type { Sandbox } from "./types.js";
export { UNCONFINED };

export type SandboxMode = "auto" | "required" | "off";

export interface SandboxNeeds {
  /** All that will run came with patchbench: the scripted model on bundled scenarios, with none of the user's code. */
  onlyBundledCode?: boolean;
}

/** In order of preference. */
const BACKENDS: Backend[] = [bubblewrap, landlock, seatbelt];

/**
 * The first sandbox that proves itself on this machine. With none this throws, and names the cause and the fix.
 * Code runs unconfined only under `off`, or under `auto` where all of it came with patchbench.
 */
export async function chooseSandbox(mode: SandboxMode, { onlyBundledCode }: SandboxNeeds = {}): Promise<Sandbox> {
  if (mode === "off") return UNCONFINED;
  const passedOver: string[] = [];
  for (const backend of BACKENDS.filter(({ platform }) => platform === process.platform)) {
    const tried = await tryBackend(backend);
    if (typeof tried !== "string") return { ...tried, passedOver };
    passedOver.push(`${backend.name}: ${tried} ${backend.fix(tried)}`);
  }
  if (passedOver.length === 0) passedOver.push(`There is none for ${process.platform}. Use Linux, WSL 2 or macOS.`);
  if (mode === "auto" && onlyBundledCode) return { ...UNCONFINED, passedOver };
  const causes = passedOver
    .map(
      (line) => `
  ${line}`,
    )
    .join("");
  throw new UserError(
    `No sandbox works here, so the code would run with your files and the network in reach.${causes}\n` +
      "To run it unconfined all the same, pass --sandbox off.",
  );
}

/** What to tell a user whose bundled code runs unconfined, since their next run would stop. */
export function sandboxWarning({ confines, passedOver = [] }: Sandbox): string | undefined {
  if (confines || passedOver.length === 0) return undefined;
  const summary = "No sandbox works here. Only patchbench's own code runs now, but a real model's code will need one.";
  return [summary, ...passedOver].join("\n  ");
}

/** The sandbox, or why it cannot be used. */
async function tryBackend(backend: Backend): Promise<Sandbox | string> {
  const sandbox = await backend.open();
  if (typeof sandbox === "string") return sandbox;
  return (await proveSandbox(sandbox)) ?? sandbox;
}
