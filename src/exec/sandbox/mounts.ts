import type { Mount, Sandbox } from "./types.js";

/** The path at which a command in this sandbox finds the mount. */
export function pathInside(sandbox: Sandbox, mount: Mount): string {
  return sandbox.remapsPaths ? mount.inside : mount.host;
}

/** Mounts that show each path at its own place. */
export function inPlace(paths: readonly string[]): Mount[] {
  return paths.map((path) => ({ host: path, inside: path }));
}
