import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/base/package.js";

/** Native tree-sitter. Its prebuilt binary needs a newer C++ library than some systems have, and there it is compiled. */
export async function nativeParser() {
  const inPackage = execa({ cwd: packagePath() });
  if ((await inPackage({ reject: false })`${process.execPath} --require tree-sitter --eval 0`).failed) {
    // With Node's own headers, the compiler downloads nothing.
    const prefix = join(process.execPath, "../..");
    const env = existsSync(join(prefix, "include/node/node.h")) ? { npm_config_nodedir: prefix } : {};
    await inPackage({ env })`npm rebuild tree-sitter --ignore-scripts=false`;
  }
  return new (await import("tree-sitter")).default();
}
