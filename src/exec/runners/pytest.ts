import { PYTHON_HOOK } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";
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
  narrow: withFiles,
};
