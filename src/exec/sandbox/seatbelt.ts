import { existsSync, realpathSync } from "node:fs";
import { parse } from "shell-quote";
import { isProgram } from "./programs.js";
import { SYSTEM_FOLDERS, systemSettings } from "./system-paths.js";
import type { Backend, Sandbox, View } from "./types.js";

const PROGRAM = "/usr/bin/sandbox-exec";

/** What programs read on macOS besides the usual folders: the system, Apple's developer tools, and Homebrew. */
const MACOS_PATHS = [
  "/System/Library",
  "/System/Cryptexes",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library/Apple",
  "/Library/Developer",
  "/Library/Frameworks",
  "/Library/Java",
  "/Applications/Xcode.app",
  "/opt/homebrew/bin",
  "/opt/homebrew/Cellar",
  "/opt/homebrew/lib",
  "/opt/homebrew/opt",
  "/opt/homebrew/share",
  "/opt/homebrew/etc/ca-certificates",
  "/opt/homebrew/etc/openssl@3",
  "/private/var/db/dyld",
  "/private/var/db/timezone",
  "/private/var/db/xcode_select_link",
  "/private/var/select",
];
const DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/fd", "/dev/dtracehelper"];

/** Any path may be looked up, as under Landlock. Without that, no path could be followed through a link such as /var. */
const LOOK_UP_PATHS = "(allow file-read-metadata)";

/** The sandbox of macOS. */
export const seatbelt: Backend = {
  name: "seatbelt",
  platform: "darwin",
  open: async () => (isProgram(PROGRAM) ? seatbeltSandbox() : `${PROGRAM} is missing.`),
  fix: () => "It cannot start inside another sandbox: use a plain terminal, or else Linux in Docker or a VM.",
};

/** The profile, which is Seatbelt's list of rules, is written by @anthropic-ai/sandbox-runtime. */
export async function seatbeltSandbox(): Promise<Sandbox> {
  // The package's main entry has one policy for a whole process, and starts proxies. Each command here has its own.
  const runtime = await import("@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js");
  const system = [...SYSTEM_FOLDERS, ...MACOS_PATHS, ...systemSettings()];

  function profileOf({ readOnly, writable, network, relay }: View): string {
    const write = [...DEVICES, ...realPaths(writable.map(({ host }) => host))];
    const read = realPaths([...system, ...readOnly.map(({ host }) => host), ...(network ? ["/etc/resolv.conf"] : [])]);
    const commandLine = runtime.wrapCommandWithSandboxMacOS({
      command: "patchbench",
      binShell: "/bin/sh",
      readConfig: { denyOnly: ["/"], allowWithinDeny: [...read, ...write] },
      writeConfig: { allowOnly: write, denyWithinAllow: [] },
      allowGitConfig: true,
      needsNetworkRestriction: !network,
      // Go asks a system service to check certificates.
      enableWeakerNetworkIsolation: network,
      httpProxyPort: relay?.port,
      allowUnixSockets: [...writable.map(({ host }) => host), ...(relay ? [relay.sockets] : [])],
    });
    // The rest of that command line sets variables, such as TMPDIR and proxies, which are patchbench's to choose.
    const words = parse(commandLine);
    const profile = words[words.indexOf(PROGRAM) + 2];
    if (typeof profile !== "string" || !profile.startsWith("(version 1)")) throw new Error("No profile was written.");
    return `${profile}\n${LOOK_UP_PATHS}`;
  }

  return {
    name: "seatbelt",
    confines: true,
    remapsPaths: false,
    startFailure: /^sandbox-exec: .*\n$/,
    wrap: (view, argv) => [PROGRAM, "-p", profileOf(view), ...argv],
  };
}

/** Seatbelt judges a file by its real path. */
function realPaths(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}
