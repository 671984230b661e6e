import { nodeHook } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";
import { withFiles } from "./with-files.js";

export const mocha: TestRunner = {
  name: "Mocha",
  command: /(?<![\w.-])(_|ts-)?mocha(\.js)?(?![\w./-])/,
  hook: nodeHook("mocha.cjs"),
  testFiles: /(^|\/)test\/.*\.[cm]?[jt]s$|\.(test|spec)\.[cm]?[jt]s$/,
  configFiles: /(^|\/)(\.mocharc[^/]*|mocha\.opts|\.nycrc[^/]*|\.c8rc[^/]*)$/,
  sections: { "package.json": [["mocha"], ["nyc"], ["c8"]] },
  narrow: withFiles,
};
