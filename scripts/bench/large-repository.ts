import { join } from "node:path";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import { writeTree } from "../../src/exec/write-tree.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { withText } from "../../src/schema/tree.js";
import type { Figure } from "./figure.js";
import { floorOf } from "./floor.js";
import { rateFrom, type TimedRun, timeRun } from "./timed-run.js";

const TRIALS = 30;
/** Each Aider maps the repository in its first trial. */
const FIRST_TRIALS = 6;
const TASK = "Make total() add up the prices.";
const BEFORE = "  return 0;\n";
const AFTER = "  return prices.reduce((sum, price) => sum + price, 0);\n";
const TEST = `import assert from "node:assert";
import test from "node:test";
import { total } from "./src/total.js";
test("adds", () => assert.equal(total([1, 2]), 3));
`;

/** The same one-line change, in a repository of 5,000 files and in one of 50. */
export async function benchLargeRepository(): Promise<Figure[]> {
  const small = await timeRepository(50);
  const large = await timeRepository(5000);
  const milliseconds = (timed: TimedRun): number => 1000 / rateFrom(FIRST_TRIALS, timed);
  const start = ({ requests, started }: TimedRun): string => ((requests[0] ?? Number.NaN) - started).toFixed(1);
  const each = `${milliseconds(large).toFixed(0)} and ${milliseconds(small).toFixed(0)} ms`;
  return [
    {
      name: "time for a further trial, 5,000 files over 50",
      ratio: milliseconds(large) / milliseconds(small),
      most: 2,
      detail: `${each}; first request after ${start(large)} and ${start(small)} s`,
      floor: `${(await floorOf(large)).text} on 5,000 files, the first map included`,
    },
  ];
}

function timeRepository(size: number): Promise<TimedRun> {
  const text = (number: number): string =>
    `src/total.js\n\`\`\`\n<<<<<<< SEARCH\n${BEFORE}=======\n  // Reply ${number}.\n${AFTER}>>>>>>> REPLACE\n\`\`\`\n`;
  const args = [writeScenario(size), "--arm", "aider:diff", "--samples", String(TRIALS), "-j", "2"];
  return timeRun({ args, replies: [{ sign: TASK, text }], trials: TRIALS });
}

/** Modules in folders of 50, each of which calls the one before, so that the repo map has a graph to rank. */
function writeScenario(size: number): string {
  const total = (body: string): string => `export function total(prices) {\n${body}}\n`;
  const files: Record<string, string> = {
    "scenario.yaml": `repo: ./repo\ntask: ${TASK}\nedit: [src/total.js]\n`,
    "spec.md": "`total(prices)` returns the sum of the prices.\n",
    "repo/package.json": '{ "type": "module" }\n',
    "repo/src/total.js": total(BEFORE),
    "reference/src/total.js": total(AFTER),
    "tests/total.test.js": TEST,
  };
  const pathOf = (index: number): string => `part${Math.floor(index / 50)}/step${index}.js`;
  for (let index = 0; index < size - 2; index += 1) {
    const previous = index === 0 ? "total" : `step${index - 1}`;
    const source = index === 0 ? "total.js" : pathOf(index - 1);
    files[`repo/src/${pathOf(index)}`] =
      `import { ${previous} } from "../${source}";\n\nexport function step${index}(prices) {\n  return ${previous}(prices) + ${index};\n}\n`;
  }
  const folder = join(scratchFolder("bench-"), "large/total");
  const blobs = memoryBlobs();
  writeTree(folder, withText({}, files, blobs), blobs);
  return folder;
}
