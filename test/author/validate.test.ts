import { expect, it } from "vitest";
import { validateFolder } from "../../src/author/validate.js";
import { openExecutor } from "../exec/open-executor.js";
import { sample, YAML } from "../scenario/sample.js";

const { executor } = openExecutor();
const problemsWith = (changes: Parameters<typeof sample>[0]) => validateFolder(sample(changes), executor);
const check = (name: string) => `grep -q 2 value.txt && echo "ok - ${name}" || echo "not ok - ${name}"\n`;
const ASSERTIONS = ["a", "b", "c"].map((name) => `# assert.equal(lookUp("${name}"), 2);\n`).join("");
const RULES = `${YAML}rules:\n  two: The value is *TWO*\n`;

it("finds nothing in a scenario with bugs, solutions and rules that are as they should be", async () => {
  const changes = {
    "scenario.yaml": `${RULES}prompts:\n  full: { rules: stated }\n  bare: { read: [], rules: omitted }\n`,
    "tests/check.sh": check("[edge rule:two] is two") + ASSERTIONS,
    "spec.md": `The value\nis two. For example:\n${ASSERTIONS.split("\n")[0]}`,
    "bugs/three/value.txt": "3\n",
    "solutions/padded/value.txt": "02\n",
  };
  expect(await problemsWith(changes)).toEqual([]);
});

it.each([
  ['the reference fails 1 check of 1, first "is two"', { "reference/value.txt": "3\n" }],
  ["the starting code already passes every check", { "repo/value.txt": "22\n" }],
  ["no check ran with the reference", { "tests/check.sh": "echo all fine" }],
  ["Raise test.timeout", { "tests/check.sh": "sleep 600", "scenario.yaml": `${YAML}  timeout: 0.2\n` }],
  ["the planted bug sly passes every check", { "bugs/sly/value.txt": "-2\n", "bugs/plain/value.txt": "3\n" }],
  ['the solution words fails "is two"', { "solutions/words/value.txt": "two\n" }],
  ["the reference fails test.visible", { "scenario.yaml": `${YAML}  visible: grep 1 value.txt\n` }],
  ["the setup command failed", { "scenario.yaml": `${YAML}setup: exit 1\n` }],
  ["value.txt is not UTF-8", { "repo/value.txt": Buffer.from([0xe9]) }],
  ["other.txt", { "scenario.yaml": `${YAML}outOfScope: other.txt\n` }],
  ['"edti" is not a known key', { "scenario.yaml": YAML.replace("edit", "edti") }],
  ["check.sh leaks into the prompt spec", { "tests/check.sh": check("is two") + ASSERTIONS, "spec.md": ASSERTIONS }],
  [
    "the hidden test check.sh is one of the files in the chat",
    { "tests/check.sh": check("a"), "repo/check.sh": check("a"), "scenario.yaml": `${YAML}read: check.sh\n` },
  ],
  ["no check names the rule two", { "scenario.yaml": RULES }],
  ['"[edge] b" names no rule', { "scenario.yaml": RULES, "tests/check.sh": check("[rule:two] a") + check("[edge] b") }],
  [
    'the rule tow, which is not under "rules". Did you mean two?',
    { "scenario.yaml": RULES, "tests/check.sh": check("[rule:two rule:tow] a") },
  ],
  [
    "the prompt p gives away the rule two",
    { "scenario.yaml": `${RULES}prompts: { p: { rules: omitted } }`, "tests/check.sh": check("[rule:two] a") },
  ],
  [
    "the prompt p does not state the rule two",
    { "scenario.yaml": `${RULES}prompts: { p: { read: [], rules: stated } }`, "tests/check.sh": check("[rule:two] a") },
  ],
])("finds: %s", async (problem, changes) => {
  expect(await problemsWith(changes)).toEqual([expect.stringContaining(problem)]);
});

it("finds a reference that passes only the first time", async () => {
  const mark = `${sample().folder}/ran`;
  const once = `grep -q 2 value.txt && mkdir ${mark} && echo "ok - a" || echo "not ok - a"`;
  const problems = await validateFolder(sample({ "tests/check.sh": once }), executor);
  expect(problems).toEqual([expect.stringContaining('the reference is flaky: "a" passed once')]);
});

it.each([
  ["lookUp", "a.js", "export function lookUp() {}", "lookUp();"],
  ["strict", "a.js", "export const f = (options) => options.strict;", "f({ strict: true });"],
  ["total", "a.js", "export const f = () => ({ total: 1 });", "assert(f().total);"],
  ["rounded", "a.py", "def f(x, rounded=False): pass", "f(1, rounded=True)"],
  ["balance", "a.py", "class f:\n    def __init__(self): self.balance = 0", "assert f().balance == 0"],
  ["Cents", "a.go", "package a\ntype f struct { Cents int }", "package a\nvar _ = f{}.Cents"],
])("finds that only the hidden tests and the reference know %s", async (name, path, solution, test) => {
  const files = { [`repo/${path}`]: "f a", [`reference/${path}`]: solution, [`tests/test_${path}`]: test };
  expect(await problemsWith(files)).toEqual([expect.stringContaining(`the hidden tests use ${name}, which neither`)]);
  expect(await problemsWith({ ...files, "spec.md": `Add \`${name}\`.` })).toEqual([]);
});

it("takes no offence at a name that the tests and the reference each use for their own ends", async () => {
  const changes = {
    "reference/a.js": "const pad = (text) => ({ length: text.trimEnd() });",
    "tests/a.test.js": "const pad = 1; assert(String(pad).trimEnd().length);",
  };
  expect(await problemsWith(changes)).toEqual([]);
});
