import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { z } from "zod";
import { analyzeReply } from "../../src/edit/read.js";
import type { ReplyContext } from "../../src/edit/types.js";
import { loadSyntax, type Syntax } from "../../src/syntax/parser.js";
import { findAider } from "../../src/tools/aider/install.js";
import type { Figure } from "./figure.js";

/** Ten times the lines may take at most this many times as long. */
const MOST_GROWTH = 15;
const REPEATS = 7;
const PATH = "src/big.js";

interface Case {
  name: string;
  file: string;
  search: string;
  replace: string;
  extractable: boolean;
}

/** Diagnoses and extracts one unmatched block in 5,000 and in 50,000 lines, beside Aider's failed match and hint. */
export async function benchEdit(): Promise<Figure[]> {
  const syntax = await loadSyntax([PATH]);
  const small = casesOf(5000);
  const large = casesOf(50_000);
  const aiderTimes = await timeAider(small);
  // A sample covers as many lines at either size, so that both pay their share of garbage collection.
  const smallTimes = small.map((one) => time(one, 10, syntax));
  const largeTimes = large.map((one) => time(one, 1, syntax));
  return small.flatMap(({ name }, at) => {
    const aider = aiderTimes[at];
    const ours = smallTimes[at];
    const scaled = largeTimes[at];
    const figure = (what: string, over = Number.NaN, under = Number.NaN): Figure => ({
      name: `${name}: ${what}`,
      ratio: over / under,
      detail: `${over.toFixed(1)} and ${under.toFixed(1)} ms`,
    });
    return [
      { ...figure("over Aider", ours, aider), most: 1 },
      { ...figure("50,000 lines over 5,000", scaled, ours), most: MOST_GROWTH },
    ];
  });
}

function casesOf(lines: number): Case[] {
  const unit = (id: number | string) =>
    `export function step${id}(items, limit) {\n  let total = ${id || 0};\n  for (const item of items) {\n` +
    `    if (item.weight > limit) continue;\n    total += item.price * rate${id};\n  }\n\n  return round(total);\n}\n\n`;
  const ids = Array.from({ length: lines / 10 }, (_, at) => at + 1);
  const varied = ids.map(unit).join("");
  const repeated = unit("").repeat(ids.length);
  const quoted = unit(Math.round(ids.length * 0.8)).slice(0, -1);
  const edit = (name: string, file: string, search: string, extractable: boolean): Case => {
    return { name, file, search, replace: search.replace("round(total)", "round(total, 2)"), extractable };
  };
  const invented =
    "  const cost = lookup(sku);\n  if (!cost) throw new Error(sku);\n  audit(cost);\n  return round(total);\n";
  return [
    edit("tabs and a dropped blank line", varied, quoted.replaceAll("  ", "\t").replace("\n\n", "\n"), true),
    edit("a near miss", varied, quoted.replace("weight", "wieght"), true),
    edit("text that is not in the file", varied, invented, false),
    edit("repeated lines, tabs", repeated, unit("").replaceAll("  ", "\t"), false),
    edit(
      "repeated lines, a near miss",
      repeated,
      unit("").replace("export function step(items, limit) {\n", "").replace("weight", "wieght"),
      false,
    ),
    edit(
      "one line throughout",
      "  total += 1;\n".repeat(lines),
      `${"  total += 1;\n".repeat(8)}  return round(total);\n`,
      false,
    ),
  ];
}

/** The least CPU time of several runs, in milliseconds. */
function time({ name, file, search, replace, extractable }: Case, calls: number, syntax: Syntax): number {
  const reply = `${PATH}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`;
  const context: ReplyContext = {
    reply,
    cutOff: false,
    format: "diff",
    files: { [PATH]: file },
    editable: [PATH],
    readOnly: [],
  };
  const samples = Array.from({ length: REPEATS }, () => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) {
      const { blocks, extracted } = analyzeReply(context, syntax);
      if (blocks[0]?.match !== "none" || (extracted !== null) !== extractable)
        throw new Error(`"${name}" was misread.`);
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / calls;
  });
  return Math.min(...samples);
}

async function timeAider(cases: Case[]): Promise<number[]> {
  const { python } = await findAider();
  const home = mkdtempSync(join(tmpdir(), "pb-bench-"));
  // Only Aider's matching functions are called, but its imports must not reach outside either.
  const env = {
    HOME: home,
    PATH: home,
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    HF_HUB_OFFLINE: "1",
    BROWSER: "true",
  };
  try {
    const script = fileURLToPath(new URL("edit.py", import.meta.url));
    const { stdout } = await execa(python, [script], {
      input: JSON.stringify({ cases, repeats: 5 }),
      env,
      extendEnv: false,
      cwd: home,
    });
    return z.array(z.number()).parse(JSON.parse(stdout));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
