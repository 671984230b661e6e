import { nodeHook } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";
import { withFiles } from "./with-files.js";

export const vitest: TestRunner = {
  name: "Vitest",
  command: /(?<![\w.-])vitest(\.mjs)?(?![\w./-])/,
  hook: nodeHook("vitest.cjs"),
  testFiles: /\.(test|spec)(-d)?\.[cm]?[jt]sx?$/,
  configFiles: /(^|\/)(vitest[.-](config|setup|workspace|projects)[^/]*|vite\.config\.\w+)$/,
  narrow: withFiles,
};
