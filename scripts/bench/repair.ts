import { prepareFor } from "../../src/tools/aider/repair/prepare.js";
import type { Figure } from "./figure.js";
import { applyCases, type RepairCase } from "./repair-cases.js";

const LINES = 5000;
const BUDGET_MS = 100;
const REPEATS = 7;

/** Ten lines each. */
const FUNCTIONS = {
  "big.js": (id: number) =>
    `export function step${id}(items, limit) {\n  let total = ${id};\n  for (const item of items) {\n` +
    `    if (item.weight > limit) continue;\n    total += item.price * rate${id};\n  }\n\n  return round(total);\n}\n\n`,
  "big.py": (id: number) =>
    `def step${id}(items, limit):\n    total = ${id}\n    for item in items:\n        if item.weight > limit:\n` +
    `            continue\n        total += item.price * rate${id}\n\n    return round(total)\n\n\n`,
};

interface Timed extends RepairCase {
  name: string;
  repaired: boolean;
}

/**
 * The time that the hook adds to a reply on a 5,000-line file, in real Aider, as a share of its budget. A repaired
 * reply is charged its whole time, with no credit for the failed match that Aider is spared.
 */
export async function benchRepair(): Promise<Figure[]> {
  const cases = Object.entries(FUNCTIONS).flatMap(([path, write]) => casesFor(path, write));
  // `patchbench aider` does this while the model writes.
  await prepareFor(Object.assign({}, ...cases.map(({ files }) => files)));
  const results = await applyCases(cases.flatMap((one) => Array<Timed>(REPEATS).fill(one)));
  return cases.map(({ name, repaired }, index) => {
    const runs = results.slice(index * REPEATS, (index + 1) * REPEATS);
    if (runs.some(({ repairing }) => repairing.said.join().startsWith("patchbench repaired") !== repaired))
      throw new Error(`"${name}" was ${repaired ? "not " : ""}repaired.`);
    const plain = median(runs.map((run) => run.plain.ms));
    const added = runs.map((run) => run.repairing.ms - (repaired ? 0 : run.plain.ms));
    return {
      name: `repair, ${name}: added time over ${BUDGET_MS} ms`,
      ratio: median(added) / BUDGET_MS,
      detail: `${median(added).toFixed(0)} ms, the first time ${added[0]?.toFixed(0)}; plain Aider takes ${plain.toFixed(0)}`,
      most: 1,
    };
  });
}

function casesFor(path: string, write: (id: number) => string): Timed[] {
  const text = Array.from({ length: LINES / 10 }, (_, index) => write(index + 1)).join("");
  const quoted = `${write((LINES / 10) * 0.8).trimEnd()}\n`;
  const block = (name: string, search: string, repaired: boolean): Timed => {
    const replace = search.replace("round(total)", "round(total, 2)");
    const reply = `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`;
    return { name: `${path}, ${name}`, format: "diff", reply, files: { [path]: text }, repaired };
  };
  return [
    block("a near miss", quoted.replace("weight", "wieght"), true),
    block("an exact block", quoted, false),
    block("text that is not in the file", "  cost = lookup(sku)\n  audit(cost)\n  return round(total)\n", false),
  ];
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
