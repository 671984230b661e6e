import type { Sandbox } from "./types.js";

/** `--sandbox off`. Commands keep their limits and their fixed variables, and can reach all that the user can. */
export const UNCONFINED: Sandbox = {
  name: "off",
  confines: false,
  remapsPaths: false,
  wrap: (_view, argv) => argv,
};
