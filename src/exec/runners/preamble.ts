import { shellWord } from "../../base/plain-text.js";
import { nodeHook, RESULTS_FILE } from "./hooks.js";
import { TEST_RUNNERS } from "./runners.js";
import type { Hook } from "./test-runner.js";

const HOOKS = [...new Set([...TEST_RUNNERS.map(({ hook }) => hook), nodeHook("divert-prints.cjs")])];

/**
 * Shell code that makes any known runner report its tests, however the command reaches it.
 *
 * Each hook is a variable, which a runner inherits through `npm test`, `make` or a script. A script can also replace
 * one, as `NODE_OPTIONS=--experimental-vm-modules jest` does. So `node`, `python` and the like are reached through
 * small wrappers at the front of the PATH, which put the hooks back.
 */
export function hookPreamble(underTest: string[]): string {
  const programs = new Set(HOOKS.flatMap((hook) => hook.programs));
  return [
    'export PATCHBENCH_ROOT="$(pwd -P)"',
    `export PATCHBENCH_RESULTS="$PATCHBENCH_ROOT/${RESULTS_FILE}"`,
    `export PATCHBENCH_UNDER_TEST=${shellWord(underTest.join("\n"))}`,
    // The hooks tell the command's own output from a captured one by this descriptor.
    "exec 9>&1",
    `patchbench_hooks=${shellWord(HOOKS.flatMap(linesOf).join("\n"))}`,
    'eval "$patchbench_hooks"',
    'patchbench_bin="$TMPDIR/patchbench-bin"',
    'mkdir -p "$patchbench_bin"',
    `for patchbench_name in ${[...programs].join(" ")}; do`,
    '  patchbench_program=$(command -v "$patchbench_name") || continue',
    `  printf '#!/bin/sh\\nif [ -n "$PATCHBENCH_RESULTS" ]; then\\n%s\\nfi\\nexec "%s" "$@"\\n' \\`,
    '    "$patchbench_hooks" "$patchbench_program" > "$patchbench_bin/$patchbench_name"',
    "done",
    'chmod +x "$patchbench_bin"/*',
    'PATH="$patchbench_bin:$PATH"',
  ].join("\n");
}

/** They may run any number of times. */
function linesOf({ variables, value, separator }: Hook): string[] {
  return variables.map((name) => {
    if (separator === undefined) return `export ${name}="\${${name}:-"${value}"}"`;
    const add = `export ${name}="${value}\${${name}:+${separator}$${name}}"`;
    return `case "$${name}" in *"${value}"*) ;; *) ${add} ;; esac`;
  });
}
