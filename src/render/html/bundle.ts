import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { packagePath } from "../../base/package.js";

/** The browser app as one script and one style sheet. */
export async function bundleApp(): Promise<{ script: string; style: string }> {
  return {
    script: await bundle(fileURLToPath(new URL("../browser", import.meta.url)), "./main"),
    // The compiler copies no style sheets, so these ship as sources.
    style: await bundle(packagePath("src/render/browser/styles"), "./page.css"),
  };
}

async function bundle(folder: string, entry: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: [entry],
    bundle: true,
    format: "iife",
    write: false,
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}
