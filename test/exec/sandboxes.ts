import { bubblewrap } from "../../src/exec/sandbox/bubblewrap.js";
import { openLandlock } from "../../src/exec/sandbox/landlock.js";
import type { Sandbox } from "../../src/exec/sandbox/sandbox.js";

/** Linux's sandboxes, for the full tier. */
export const BUBBLEWRAP = opened(await bubblewrap.open());
export const LANDLOCK = opened(await openLandlock());

/** Landlock as on Ubuntu 24.04, whose kernel's rules cover neither Unix sockets nor signals. */
export const LANDLOCK_4 = opened(await openLandlock(4));

/** Landlock as it first came, in Linux 5.13. */
export const LANDLOCK_1 = opened(await openLandlock(1));

function opened(sandbox: Sandbox | string): Sandbox {
  if (typeof sandbox === "string") throw new Error(sandbox);
  return sandbox;
}
