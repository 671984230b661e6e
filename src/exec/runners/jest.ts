import { nodeHook } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";
import { withFiles } from "./with-files.js";

export const jest: TestRunner = {
  name: "Jest",
  command: /(?<![\w.-])jest(\.js)?(?![\w./-])/,
  hook: nodeHook("jest.cjs"),
  testFiles: /(^|[/.])(test|spec)\.[cm]?[jt]sx?$|(^|\/)__tests__\/.*\.[cm]?[jt]sx?$/,
  configFiles: /(^|\/)(jest[.-](config|setup)[^/]*|setupTests\.\w+|babel\.config\.\w+|\.babelrc[^/]*|__mocks__\/.*)$/,
  sections: { "package.json": [["jest"], ["babel"]] },
  narrow: (words, testFiles, isPath) => withFiles([...words, "--runTestsByPath"], testFiles, isPath),
};
