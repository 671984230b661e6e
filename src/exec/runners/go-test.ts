import { posix } from "node:path";
import { shellWord } from "../../base/plain-text.js";
import { hookCommand } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";

export const goTest: TestRunner = {
  name: "go test",
  command: /(?<![\w.-])go(?= test\b)/,
  hook: { variables: ["GOFLAGS"], value: `'-exec=${hookCommand("go-test.cjs")}'`, separator: " ", programs: ["go"] },
  testFiles: /_test\.go$/,
  configFiles: /(^|\/)go\.work$/,
  narrow(words, testFiles) {
    const packages = new Set(testFiles.map((path) => posix.dirname(`./${path}`)));
    const withoutPackages = words.filter((word) => !/^\.(\/|$)/.test(word));
    return [...withoutPackages, ...[...packages].map(shellWord)];
  },
};
