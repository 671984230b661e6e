import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../../src/base/package.js";
import type { Figure } from "./figure.js";

const REPEATS = 21;
const FILE = "export function total(items) {\n  return items.length;\n}\n";
/** Its SEARCH has a tab where the file has spaces, so there is something to diagnose and extract. */
const REPLY = "cart.js\n```\n<<<<<<< SEARCH\n\treturn items.length;\n=======\n\treturn 0;\n>>>>>>> REPLACE\n```\n";

/** The light commands beside a bare Node, taking turns. Each time is the median. */
export function benchStartup(): Figure[] {
  const cwd = mkdtempSync(join(tmpdir(), "pb-bench-"));
  try {
    writeFileSync(join(cwd, "cart.js"), FILE);
    writeFileSync(join(cwd, "reply.md"), REPLY);
    const main = packagePath("dist/cli/main.js");
    const commands = [
      ["-e", "0"],
      [main, "--help"],
      [main, "explain", "reply.md", "--repo", "."],
    ];
    const turns = Array.from({ length: REPEATS }, () => commands.map((args) => timeNode(args, cwd)));
    const median = (at: number): number =>
      turns.map((turn) => turn[at] ?? Number.NaN).sort((a, b) => a - b)[REPEATS >> 1] ?? Number.NaN;
    return ["--help", "explain"].map((name, at) => ({
      name: `${name} over a bare node`,
      ratio: median(at + 1) / median(0),
      detail: `${median(at + 1).toFixed(0)} and ${median(0).toFixed(0)} ms`,
      most: 4,
    }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function timeNode(args: string[], cwd: string): number {
  // Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter the ratio.
  const env = { PATH: process.env.PATH };
  const start = performance.now();
  execFileSync(process.execPath, args, { cwd, env });
  return performance.now() - start;
}
