import { execa } from "execa";
import { packagePath } from "../../src/base/package.js";

export const MAIN = packagePath("dist/cli/main.js");

// No test may find a real endpoint or key, whatever the developer has set.
const NO_ENDPOINTS = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /_API_(BASE|KEY)$|_BASE_URL$|^(AWS|AZURE|GOOGLE|VERTEXAI)_|^GITHUB_COPILOT_TOKEN$/.test(name))
    .map((name) => [name, undefined]),
);

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

/** Runs the built command. The result is execa's: await it for `exitCode`, `stdout` and `stderr`, or signal it. */
export function patchbench(args: string[], { env, ...options }: Options = {}) {
  return execa(process.execPath, [MAIN, ...args], {
    reject: false,
    stripFinalNewline: false,
    env: { ...NO_ENDPOINTS, NO_COLOR: "1", ...env },
    ...options,
  });
}

/** The JSON that a command prints. Fails with its messages unless it exits as expected. */
export async function patchbenchJson(args: string[], options: Options = {}, exitCode = 0) {
  const result = await patchbench([...args, "--format", "json"], options);
  if (result.exitCode !== exitCode) throw new Error(`Exit code ${result.exitCode}:\n${result.stderr}${result.stdout}`);
  return JSON.parse(result.stdout);
}
