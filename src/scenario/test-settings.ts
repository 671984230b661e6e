import { posix } from "node:path";
import { shellWord } from "../base/plain-text.js";
import { RESULTS_FILE } from "../exec/runners/hooks.js";
import type { TestSettings } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import type { Settings } from "./settings.js";

export const NODE_RUNNER =
  'node --import="$PATCHBENCH_RUNTIME/node-flush.mjs" --test-reporter="$PATCHBENCH_RUNTIME/node-tap.mjs"';

/** How the scenario is tested. With no command of its own, `node:test` and `unittest` files get a bundled runner. */
export function testSettings(settings: Settings, tests: Tree): TestSettings {
  const { command, report = "auto", cwd = ".", timeout = 10, memory = 1024, visible } = settings.test ?? {};
  const common = { cwd: cwd === "." ? undefined : cwd, timeout, memory, visible };
  if (command)
    return { command, report: /^(auto|tap|exit-code)$/i.test(report) ? report.toLowerCase() : report, ...common };
  const named = (pattern: RegExp): string[] =>
    Object.keys(tests).flatMap((path) => (pattern.test(path) ? shellWord(posix.relative(`/${cwd}`, `/${path}`)) : []));
  const python = named(/(^|\/)test_[^/]*\.py$|_test\.py$/);
  const commands = [
    ...named(/\.(test|spec)\.[cm]?[jt]s$/).map((file) => `${NODE_RUNNER} ${file}`),
    ...(python.length > 0 ? [`python3 "$PATCHBENCH_RUNTIME/unittest_tap.py" ${python.join(" ")}`] : []),
  ];
  // Other kinds run their tests in a way of their own.
  if (commands.length === 0 && (settings.kind ?? "code") === "code") {
    throw settings.problem(
      ["test"],
      '"test.command" is missing. Add it, or name the files in tests/ like cart.test.js or test_cart.py.',
    );
  }
  return { command: commands.join("\n"), report: RESULTS_FILE, ...common };
}
