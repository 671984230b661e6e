import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @type {Record<string, { code: string } | { error: string }>} */
const modules = JSON.parse(readFileSync(process.env.PATCHBENCH_TYPESCRIPT ?? "", "utf8"));

/**
 * Accepts each way that TypeScript projects name a module: `./a.ts`, `./a.js`, `./a` and a folder.
 * @type {import("node:module").ResolveHook}
 */
export const resolve = (specifier, context, next) => {
  if (!specifier.startsWith(".") || !context.parentURL?.startsWith("file:")) return next(specifier, context);
  const url = new URL(specifier, context.parentURL);
  const stem = url.href.replace(/\.m?jsx?$/, "");
  if (stem !== url.href && existsSync(url)) return next(specifier, context);
  const source = [".ts", ".mts", ".tsx", "/index.ts"]
    .map((ending) => stem + ending)
    .find((href) => fileURLToPath(href) in modules);
  return next(source ?? specifier, context);
};

/** @type {import("node:module").LoadHook} */
export const load = (url, context, next) => {
  const compiled = url.startsWith("file:") ? modules[fileURLToPath(url)] : undefined;
  if (!compiled) return next(url, context);
  if ("error" in compiled) throw new SyntaxError(compiled.error);
  return { format: "module", source: compiled.code, shortCircuit: true };
};
