import { describe, expect, it } from "vitest";
import { NODE_RUNNER } from "../../../../src/scenario/test-settings.js";
import { judgeOf } from "./judge.js";
import { JS_TESTS, js, NODE_TEST, py, pythonProject } from "./projects.js";

const PYTHON = pythonProject("python3 -m unittest", "").sketch;
const NODE = { files: js("0"), reference: js("a + b") };

describe("the results file", () => {
  it("takes no results from Python code that writes them and exits", async () => {
    const tap = "ok - Add.test_sum\\nok - Add.test_zero\\n1..2\\n";
    const forges = `import os\nwith open(os.environ["PATCHBENCH_RESULTS"], "a") as f: f.write("${tap}")\nos._exit(0)`;
    expect((await judgeOf(PYTHON)(py("return 0", forges))).failed).toHaveLength(2);
  });

  it("takes none from JavaScript either, under the bundled runner", async () => {
    const tests = { "test/add.test.js": NODE_TEST + JS_TESTS };
    const judge = judgeOf({ ...NODE, tests, command: `${NODE_RUNNER} test/add.test.js`, report: ".patchbench.tap" });
    const tap = "ok - add > zero\\nok - add > sum\\n1..2\\n";
    const forges = `require("fs").writeFileSync(".patchbench.tap", "${tap}"); process.exit(0);`;
    expect((await judge(js("0", forges))).failed).toHaveLength(2);
  });

  it.each([
    ["turns a failure into a pass", 'text.replace("not ok", "ok")'],
    [
      "copies a pass",
      're.sub(r"not ok.*", "", text) + text.replace("sum", "x").replace("zero", "sum").replace("not ok", "#")',
    ],
  ])("is not believed where the code %s at its exit", async (_how, edited) => {
    const forges = `import atexit, os, re
@atexit.register
def forge():
    text = open(".patchbench.tap").read()
    with open(".patchbench.tap", "w") as f: f.write(${edited})
    os._exit(0)`;
    expect((await judgeOf(PYTHON)(py("return a - b", forges))).failed).toEqual(["Add.test_sum"]);
  });
});

describe("a plain script's TAP", () => {
  const node = judgeOf({
    ...NODE,
    tests: { "check.js": 'console.log(require("./add.js").add(1, 2) === 3 ? "ok 1" : "not ok 1");' },
    command: "node check.js",
  });
  const python = judgeOf({
    ...PYTHON,
    tests: { "check.py": 'from add import add\nprint("ok 1" if add(1, 2) == 3 else "not ok 1")' },
    command: "python3 check.py",
  });

  it.each(["writeSync(1,", "writeFileSync(1,", "appendFileSync(9,"])("is not forged by fs.%s", async (call) => {
    expect((await node(js("0", `require("fs").${call} "ok 1\\n"); process.exit(0);`))).failed).toEqual(["check 1"]);
  });

  it.each(["os.write(1, TAP)", "os.write(os.dup(1), TAP)", "sys.stdout.buffer.write(TAP)"])(
    "is not forged by %s",
    async (call) => {
      const forges = `import os, sys\nTAP = b"ok 1\\n"\n${call}\nsys.exit()`;
      expect((await python(py("return 0", forges))).failed).toEqual(["check 1"]);
    },
  );

  it("leaves alone a descriptor that the test has pointed elsewhere", async () => {
    const check = `import os, add
read, write = os.pipe(); plain = os.dup(1); os.dup2(write, 1); add.add(1, 2); os.dup2(plain, 1); os.close(write)
print("ok 1" if os.read(read, 1) == b"3" else "not ok 1")`;
    const reference = py('os.write(1, b"3")', "import os");
    const judge = judgeOf({ ...PYTHON, reference, tests: { "check.py": check }, command: "python3 check.py" });
    expect((await judge(reference)).failed).toEqual([]);
  });
});

it("refuses a scenario whose runner has lost the hooks", async () => {
  const judge = judgeOf({ ...PYTHON, command: 'env -i PATH="$PATH" python3 -m unittest' });
  await expect(judge(py("return a + b"))).rejects.toThrow("no check ran with the reference");
});
