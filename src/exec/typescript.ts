import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LRUCache } from "lru-cache";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";

type Compiled = { code: string } | { error: string };

const compiled = new LRUCache<string, Compiled>({
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: (result) => ("code" in result ? result.code : result.error).length + 200,
});

/**
 * Lets `node` run the copy's TypeScript, the same on every Node version: compiles it here, where esbuild is already
 * running, and returns the variables that make `node` load the result.
 */
export async function prepareTypeScript(
  files: Tree,
  blobs: Blobs,
  folder: string,
  inside: { root: string; runtime: string },
): Promise<Record<string, string>> {
  const sources = Object.entries(files).filter(
    ([path, { mode }]) => /(?<!\.d)\.(m?ts|tsx)$/.test(path) && mode !== "symlink",
  );
  if (sources.length === 0) return {};
  const modules = await Promise.all(
    sources.map(async ([path, { blob }]) => {
      const result = compiled.get(path + blob) ?? (await compile(path, blobText(blobs, blob)));
      compiled.set(path + blob, result);
      return [join(inside.root, "repo", path), result];
    }),
  );
  writeFileSync(join(folder, "typescript.json"), JSON.stringify(Object.fromEntries(modules)));
  return {
    PATCHBENCH_TYPESCRIPT: join(inside.root, "typescript.json"),
    NODE_OPTIONS: `--import=${pathToFileURL(join(inside.runtime, "typescript-register.mjs"))}`,
  };
}

async function compile(path: string, source: string): Promise<Compiled> {
  const { transform } = await import("esbuild");
  try {
    const loader = path.endsWith(".tsx") ? "tsx" : "ts";
    return { code: (await transform(source, { loader, target: "node20", sourcefile: path, logLevel: "silent" })).code };
  } catch (error) {
    // Only a fault in the source comes with `errors`. Anything else is not the model's.
    if (error instanceof Error && "errors" in error) return { error: error.message };
    throw error;
  }
}
