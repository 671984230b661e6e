import { shellWord } from "../../base/plain-text.js";
import { PYTHON_HOOK } from "./hooks.js";
import type { TestRunner } from "./test-runner.js";

export const unittest: TestRunner = {
  name: "unittest",
  command: /(?<![\w.-])unittest(?![\w./-])/,
  hook: PYTHON_HOOK,
  testFiles: /(^|\/)test[^/]*\.py$/,
  configFiles: /(^|\/)((site|user)customize\.py|[^/]*\.pth)$|^unittest(\.py$|\/)|(^|\/)site-packages\//,
  narrow(words, testFiles) {
    // Discovery in a folder puts that folder on the path, which naming a file does not.
    const discoversInFolder =
      words.includes("discover") && words.slice(1).some((word) => !/^(discover|-[vqbf])$/.test(word));
    return discoversInFolder ? undefined : [...words.slice(0, 1), ...testFiles.map(shellWord)];
  },
};
