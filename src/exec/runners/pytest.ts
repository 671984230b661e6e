import { PYTHON_HOOK } from "./hooks.js";
import type { SourceFile, TestRunner } from "./test-runner.js";
import { withFiles } from "./with-files.js";

export const pytest: TestRunner = {
  name: "pytest",
  command: /(?<![\w.-])py\.?test(?![\w./-])/,
  hook: PYTHON_HOOK,
  testFiles: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
  configFiles: /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc)$|^_?pytest(\.py$|\/)/,
  sections: {
    "pyproject.toml": [
      ["tool", "pytest"],
      ["tool", "coverage"],
      ["tool", "tox"],
    ],
    "setup.cfg": [["tool:pytest"]],
  },
  restoreInlineTests: async (file, settings) =>
    file.path.endsWith(".py") && settings.includes("--doctest-modules") ? skipNewDoctests(file) : file.reply,
  narrow: withFiles,
};

/** With `--doctest-modules`, an example that a reply puts in a docstring would be run as a test. */
function skipNewDoctests({ start, solved, reply }: SourceFile): string {
  // With triple quotes on the line, a comment at its end would fall outside the docstring.
  return reply.replace(/^[ \t]*(>>> \S(?:(?!"""|''')[^\r\n\\])*)(?=\r?$)/gm, (line, example: string) =>
    start.includes(example) || solved.includes(example) ? line : `${line}  # doctest: +SKIP`,
  );
}
