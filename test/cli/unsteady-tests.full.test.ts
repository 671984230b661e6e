import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PYTHON_TESTS, py } from "../score/kinds/code/projects.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { describeProcess } from "../support/processes.js";
import { listings, scenarioFiles } from "../support/replies.js";
import { loggedIds } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

// A sandbox lets nothing pass from one run of the tests to the next, and these misbehave on cue from a file outside.
const RUN = ["run", "./suite", "-m", "openai/m", "--arm", "aider:whole", "--sandbox", "off", "--out", "out"];
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 120_000 });

function project(tests = PYTHON_TESTS, timeout = 600): string {
  const parts = { start: py("return 0"), tests: { "test_add.py": tests }, reference: py("return a + b") };
  return folderWith(scenarioFiles("add", { ...parts, test: { timeout } }));
}

test("right code passes in every trial where a test fails each third run, and that test is named", async () => {
  const cwd = project(`${PYTHON_TESTS}    def test_unsteady(self):
        with open(${JSON.stringify(join(folderWith(), "runs"))}, "a") as runs:
            runs.write("x")
            self.assertNotEqual(runs.tell() % 3, 0)
`);
  const { env } = await serve((_chat, { index }) => listings(py(`return b + a  # ${index}`)));
  const { trials } = await patchbenchJson([...RUN, "--samples", "3"], { cwd, env });
  expect(trials.map(({ verdict }) => verdict)).toEqual(["pass", "pass", "pass"]);
  expect(trials.map(({ reason }) => reason).join()).toContain("test_unsteady");
});

test("code that ran out of time in one trial is run again for the next", async () => {
  const stall = join(folderWith({ stall: "" }), "stall");
  const waits = py("return b + a", `import os, time\nwhile os.path.exists(${JSON.stringify(stall)}): time.sleep(0.1)`);
  const cwd = project(PYTHON_TESTS, 2);
  const { env } = await serve(async (_chat, { index }) => {
    if (index === 1) {
      await eventually(() => expect(loggedIds(join(cwd, "out"), "scoring")).toHaveLength(1));
      rmSync(stall);
    }
    return listings(waits);
  });
  const { trials } = await patchbenchJson([...RUN, "--samples", "2"], { cwd, env });
  expect(trials.map(({ verdict }) => verdict)).toEqual(["logic", "pass"]);
});

test("a test that hangs ends when patchbench is killed", async () => {
  const note = join(folderWith(), "pid");
  const hangs = `import os, pathlib, time\npathlib.Path(${JSON.stringify(note)}).write_text(str(os.getpid()))\ntime.sleep(300)`;
  const { env } = await serve(() => listings(py("return b + a", hangs)));
  const running = patchbench(RUN, { cwd: project(), env: { ...env, TMPDIR: folderWith() } });
  onTestFinished(() => void running.kill());
  await eventually(() => expect(readFileSync(note, "utf8")).not.toBe(""));
  const pid = Number(readFileSync(note, "utf8"));
  onTestFinished(() => void (describeProcess(pid) && process.kill(pid, "SIGKILL")));
  expect(describeProcess(pid)).toBeDefined();
  running.kill("SIGKILL");
  await eventually(() => expect(describeProcess(pid)).toBeUndefined());
});
