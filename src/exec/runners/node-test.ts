import { nodeHook } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";
import { withFiles } from "./with-files.js";

export const nodeTest: TestRunner = {
  name: "node:test",
  command: /(?<![\w.-])(node|tsx)(?= (.* )?--test( |$))/m,
  hook: nodeHook("node-test.cjs"),
  testFiles: /(^|\/)(test\/.*|test(-[^/]*)?|[^/]*[._-]test)\.[cm]?[jt]s$/,
  configFiles: /(^|\/)node\.config\.json$/,
  narrow: withFiles,
};
