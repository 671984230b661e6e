import { expect, test } from "vitest";
import { readRequest } from "../../../../src/tools/aider/logs/llm-request.js";

test.each([
  ["```", "```"],
  ["<source>", "</source>"],
])("files come back from between %s and %s, also empty or with no final newline", (open, close) => {
  const files = { "a.py": "one\n\n  ```\n", "empty.py": "", "open.py": "no end", "last.py": "nor here" };
  const listings = Object.entries(files).map(([path, text]) => `\n${path}\n${open}\n${text}${close}`);
  const lines = ["I have *added these files to the chat* so you can edit them.", ...listings].join("\n").split("\n");
  expect(readRequest([{ role: "USER", lines }]).editable).toEqual(files);
});
