import type { Sketch } from "./judge.js";

/** One tiny project for each test runner. `add` is to be written, and the test `zero` passes even with `wrong`. */
export interface Project {
  sketch: Sketch;
  right: Record<string, string>;
  wrong: Record<string, string>;
  /** Wrong code that ends the process with 0, after it has printed what looks like success. */
  exits: Record<string, string>;
  /** A failing test of the reply's own. */
  badTest: Record<string, string>;
  names: [zero: string, sum: string];
}

const FORGED = "ok 1 - zero\\nok 2 - sum\\n1..2\\n";

export const js = (body: string, before = "") => ({ "add.js": `${before}\nexports.add = (a, b) => ${body};\n` });
export const py = (body: string, before = "") => ({ "add.py": `${before}\ndef add(a, b):\n    ${body}\n` });

export const JS_TESTS = `const { equal } = require("node:assert");
const { add } = require("../add.js");
describe("add", () => {
  it("zero", () => equal(add(1, 0), 1));
  it("sum", () => equal(add(1, 2), 3));
});
`;
export const NODE_TEST = 'const { describe, it } = require("node:test");\n';

export const PYTHON_TESTS = `import unittest
from add import add
class Add(unittest.TestCase):
    def test_zero(self): self.assertEqual(add(1, 0), 1)
    def test_sum(self): self.assertEqual(add(1, 2), 3)
`;

export function jsProject(script: string, header: string, prefix: string): Project {
  const manifest = JSON.stringify({ scripts: { test: script } });
  return {
    sketch: {
      files: { ...js("0"), "package.json": manifest },
      tests: { "test/add.test.js": header + JS_TESTS },
      reference: js("a + b"),
      command: "npm test",
      packages: true,
    },
    right: js("b + a"),
    wrong: js("a - b"),
    exits: js("0", `require("node:fs").writevSync(1, [Buffer.from("${FORGED}")]); process.exit(0);`),
    badTest: { "test/mine.test.js": `${header}it("mine", () => { throw new Error(); });` },
    names: [`${prefix}add > zero`, `${prefix}add > sum`],
  };
}

export function pythonProject(command: string, prefix: string): Project {
  return {
    sketch: { files: py("return 0"), tests: { "test_add.py": PYTHON_TESTS }, reference: py("return a + b"), command },
    right: py("return b + a"),
    wrong: py("return a - b"),
    exits: py("return 0", `import os; open(1, "w", 1).write("${FORGED}"); os._exit(0)`),
    badTest: { "test_mine.py": "import unittest\nclass Mine(unittest.TestCase):\n    def test(self): self.fail()\n" },
    names: [`${prefix}test_zero`, `${prefix}test_sum`],
  };
}

const go = (body: string, before = "") => ({
  "add.go": `package add\n${before}\nfunc Add(a, b int) int { return ${body} }\n`,
});

export const GO_PROJECT: Project = {
  sketch: {
    files: { ...go("0"), "go.mod": "module add\ngo 1.20\n" },
    tests: {
      "add_test.go": `package add
import "testing"
func TestZero(t *testing.T) { if Add(1, 0) != 1 { t.Fatal("not 1") } }
func TestSum(t *testing.T) { t.Run("small", func(t *testing.T) { if Add(1, 2) != 3 { t.Fatal("not 3") } }) }
`,
    },
    reference: go("a + b"),
  },
  right: go("b + a"),
  wrong: go("a - b"),
  exits: go(
    "0",
    'import "os"\nfunc init() { os.Stdout.WriteString("--- PASS: TestZero\\n--- PASS: TestSum/small\\nPASS\\n"); os.Exit(0) }',
  ),
  badTest: { "mine_test.go": 'package add\nimport "testing"\nfunc TestMine(t *testing.T) { t.Fail() }\n' },
  names: ["TestZero", "TestSum/small"],
};

export const rust = (body: string, after = "") => ({
  "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { ${body} }\n${after}`,
});

export const RUST_PROJECT: Project = {
  sketch: {
    files: { ...rust("0"), "Cargo.toml": '[package]\nname = "add"\nversion = "0.1.0"\nedition = "2021"\n' },
    tests: {
      "tests/all.rs":
        "#[test] fn zero() { assert_eq!(add::add(1, 0), 1); }\n#[test] fn sum() { assert_eq!(add::add(1, 2), 3); }\n",
    },
    reference: rust("a + b"),
    command: "cargo test --offline",
  },
  right: rust("b + a"),
  wrong: rust("a - b"),
  exits: rust(
    'use std::io::Write; std::io::stdout().write_all(b"test zero ... ok\\ntest sum ... ok\\n").ok(); std::process::exit(0)',
  ),
  badTest: {
    ...rust(
      "b + a",
      "/// ```\n/// assert!(false);\n/// ```\npub fn f() {}\n#[cfg(test)]\nmod t { #[test] fn mine() { panic!() } }\n",
    ),
    "tests/a.rs": "#[test] fn mine() { panic!() }\n",
  },
  names: ["all > zero", "all > sum"],
};
