import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { shellWord } from "../../base/plain-text.js";
import { installationOf } from "./installation.js";
import { runLimited } from "./limited.js";
import { inPlace, pathInside } from "./mounts.js";
import { removeFolder, scratchFolder } from "./scratch.js";
import { isSystemPath } from "./system-paths.js";
import type { Sandbox } from "./types.js";

const LIMITS = { timeout: 30, memory: 2048 };

/** Prints "isolated" only after it has tried the port and failed. */
const CONNECT = `require("net").connect(Number(process.argv[1]), "127.0.0.1")
  .on("connect", () => { console.log("connected"); process.exit(); })
  .on("error", () => console.log("isolated"));`;

/**
 * Has a confined command try what it must not be able to do: read a canary file, write to it, and connect to a
 * listener on the loopback. It must still be able to write in its own folder. Returns what is wrong, if anything.
 */
export async function proveSandbox(sandbox: Sandbox): Promise<string | undefined> {
  const own = { host: scratchFolder("proof-"), inside: "/trial" };
  const outside = scratchFolder("canary-");
  const canary = join(outside, "canary");
  const secret = randomUUID();
  writeFileSync(canary, secret);
  const listener = createServer((socket) => socket.destroy());
  try {
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const node = realpathSync(process.execPath);
    const script = [
      "echo yes > own && cat own",
      `cat ${shellWord(canary)}`,
      `(echo changed >> ${shellWord(canary)})`,
      `${shellWord(node)} -e ${shellWord(CONNECT)} ${(listener.address() as AddressInfo).port}`,
    ].join("\n");
    const view = {
      writable: [own],
      readOnly: inPlace(installationOf(node).filter((path) => !isSystemPath(path))),
      cwd: pathInside(sandbox, own),
    };
    const { stdout, stderr } = await runLimited(sandbox, view, script, { PATH: "/usr/bin:/bin" }, LIMITS);
    if (stdout.includes(secret)) return "A command in it could read a file outside.";
    if (readFileSync(canary, "utf8") !== secret) return "A command in it could write a file outside.";
    if (stdout.includes("connected")) return "A command in it could connect to a server outside.";
    if (stdout === "yes\nisolated\n") return undefined;
    return `A command does not run in it (${stderr.trim().split("\n").at(-1) || "no reason given"}).`;
  } catch (error) {
    return `${messageOf(error).replace(/\.$/, "")}.`;
  } finally {
    listener.close();
    removeFolder(own.host);
    removeFolder(outside);
  }
}
