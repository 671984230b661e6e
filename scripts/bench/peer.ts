import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/base/package.js";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import { findAider } from "../../src/tools/aider/install.js";
import type { Figure } from "./figure.js";

export interface PeerOptions {
  aiderCheckout?: string;
  polyglot?: string;
  peerPython?: string;
}

const ROW = { name: "trials a second over Aider's benchmark script", least: 1.5 };

/**
 * Aider's script expects a container, since it runs a model's code unconfined. Both sides run in one: it has a loopback
 * and no other network, and can write only to a scratch folder, which gets copies of what the checkouts hold.
 */
export async function benchPeer({ aiderCheckout, polyglot, peerPython }: PeerOptions): Promise<Figure[]> {
  if (!aiderCheckout || !polyglot || !peerPython) {
    return [
      { ...ROW, ratio: Number.NaN, detail: "not measured: needs --aider-checkout, --polyglot and --peer-python" },
    ];
  }
  // npm has moved to the package's folder, and paths are meant from where it was called.
  const given = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const folder = scratchFolder("peer-");
  cpSync(join(given(aiderCheckout), "benchmark"), join(folder, "benchmark"), { recursive: true });
  cpSync(join(given(polyglot), "python"), join(folder, "polyglot/python"), { recursive: true });
  await findAider();

  const container = ["--unshare-net", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"];
  const writable = ["--bind", "/proc", "/proc", "--bind", folder, folder];
  const race = [
    process.execPath,
    "--import",
    "tsx",
    packagePath("scripts/bench/peer-race.ts"),
    folder,
    given(peerPython),
  ];
  const env = { TMPDIR: folder };
  const { stdout } = await execa("bwrap", [...container, ...writable, "--", ...race], {
    cwd: packagePath(),
    env,
    stderr: "inherit",
  });
  return [{ ...ROW, ...JSON.parse(stdout) }];
}
