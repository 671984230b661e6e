import { blockText, chatStart, replied, said, testOutput, typed, unmatched } from "./chat-text.js";

export const STUB = 'def greet(name):\n    """Say it\u2019s a pleasure."""\n    pass\n';
const RIGHT = 'def greet(name):\n    return f"Hello, {name}!"\n';
const WRONG = 'def greet(name):\n    return "Hello!"\n';

/** A track with one exercise. Its text has a fence, and it has a file that is not in the chat. */
export const TRACK = {
  "config.json": '{ "slug": "python" }',
  ...inFolder("exercises/practice/greet", {
    ".meta/config.json": JSON.stringify({
      files: { solution: ["greet.py"], test: ["greet_test.py"], example: [".meta/example.py"] },
    }),
    ".meta/example.py": RIGHT,
    ".docs/instructions.md": "Greet a person:\n\n```text\nHello, Ada!\n```\n",
    "greet.py": STUB,
    "names.txt": "Ada\n",
    "greet_test.py": [
      "import unittest",
      "from greet import greet",
      "class GreetTest(unittest.TestCase):",
      "    def test_name(self):",
      '        self.assertEqual(greet("Ada"), "Hello, Ada!")',
      "",
    ].join("\n"),
  }),
};

const FAILING = `${testOutput("F\n====\nFAIL: test_name\n\n> a quoted line\n\nFAILED (failures=1)\n")}${typed("F\nFix the code.")}`;
const PASSING = testOutput(".\n----\n\nOK\n");
const APPLIED = said("Applied edit to greet.py");

const edit = (search: string, replace: string): string => replied(blockText({ path: "greet.py", search, replace }));
const misquoted = { path: "greet.py", search: STUB.replace("\u2019", "'"), replace: RIGHT };
const lost = replied(blockText(misquoted)) + unmatched([misquoted]);

/** The chats of scripted attempts, after the task. */
export const CHATS = {
  firstTry: edit(STUB, RIGHT) + APPLIED + PASSING,
  secondTry: edit(STUB, WRONG) + APPLIED + FAILING + edit(WRONG, RIGHT) + APPLIED + PASSING,
  lostEdit: lost + replied("I give up.") + FAILING + replied("I still do.") + testOutput("F"),
  wholeFile: replied(`As for the people in names.txt:\n\ngreet.py\n\`\`\`python\n${RIGHT}\`\`\``) + APPLIED + PASSING,
  endless: `${edit(STUB, "def greet(name):\n    while True:\n        pass\n")}${APPLIED}`,
  serverDown:
    said("litellm.InternalServerError: Overloaded") + FAILING + said("litellm.InternalServerError: Overloaded"),
  serverDownOnce: said("litellm.InternalServerError: Overloaded") + FAILING + edit(STUB, RIGHT) + APPLIED + PASSING,
};

/** The two files of one attempt, as the older benchmark writes them: with no announcement of the model. */
export function attempt(folder: string, chat: string, outcomes: boolean[], results = {}): Record<string, string> {
  return inFolder(folder, {
    ".aider.chat.history.md": chatStart() + typed("Greet a person.") + chat,
    ".aider.results.json": JSON.stringify({
      testcase: "greet",
      model: "local/scripted",
      edit_format: "diff",
      tests_outcomes: outcomes,
      ...results,
    }),
  });
}

function inFolder(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}
