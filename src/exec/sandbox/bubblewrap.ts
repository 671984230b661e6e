import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { findProgram, isWithin } from "./programs.js";
import { isSystemPath, SYSTEM_FOLDERS, systemSettings } from "./system-paths.js";
import type { Backend, Mount, View } from "./types.js";

const NOT_INSTALLED = "bwrap is not installed.";

/** Linux namespaces: the command gets a file system, a network and a process table of its own. */
export const bubblewrap: Backend = {
  name: "bubblewrap",
  platform: "linux",
  async open() {
    const program = findProgram("bwrap");
    if (!program) return NOT_INSTALLED;
    const system = systemMounts();
    return {
      name: "bubblewrap",
      confines: true,
      remapsPaths: true,
      startFailure: /^bwrap: .*\n$/,
      wrap: (view, argv) => [program, ...namespaces(view), ...system, ...viewMounts(view), "--", ...argv],
    };
  },
  fix: (reason) => bubblewrapFix(reason, readSetting),
};

/** The fix for this system. `read` gives the text of one of its files, or nothing where there is no such file. */
export function bubblewrapFix(reason: string, read: (path: string) => string | undefined): string {
  if (read("/.dockerenv") !== undefined || read("/run/.containerenv") !== undefined) {
    const options = "--security-opt seccomp=unconfined --security-opt apparmor=unconfined";
    return `A container needs the bubblewrap package, and ${options} --security-opt systempaths=unconfined.`;
  }
  if (reason === NOT_INSTALLED) return "Install the bubblewrap package.";
  if (read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") === "1") {
    return "AppArmor denies it user namespaces. Give bwrap a profile that allows them, as docs/sandbox.md shows.";
  }
  if (read("/proc/sys/kernel/unprivileged_userns_clone") === "0") {
    return "Allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1";
  }
  if (read("/proc/sys/user/max_user_namespaces") === "0") {
    return "Allow user namespaces: sudo sysctl user.max_user_namespaces=15000";
  }
  return "It needs user namespaces. Run patchbench outside whatever container or sandbox denies them.";
}

function readSetting(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}

function namespaces(view: View): string[] {
  const flags = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--hostname", "patchbench"];
  if (view.network) flags.push("--share-net", "--ro-bind-try", "/etc/resolv.conf", "/etc/resolv.conf");
  if (view.init) flags.push("--as-pid-1");
  return flags;
}

function systemMounts(): string[] {
  const flags: string[] = [];
  for (const path of SYSTEM_FOLDERS.filter((folder) => existsSync(folder))) {
    if (lstatSync(path).isSymbolicLink()) flags.push("--symlink", readlinkSync(path), path);
    else flags.push("--ro-bind", path, path);
  }
  for (const path of systemSettings()) flags.push("--ro-bind", path, path);
  flags.push("--proc", "/proc", "--dev", "/dev");
  // To the kernel a root user inside is still root, and could write the machine's settings here.
  for (const path of ["/proc/sys", "/proc/sysrq-trigger"]) flags.push("--ro-bind-try", path, path);
  return flags;
}

function viewMounts(view: View): string[] {
  const mounts = [
    ...view.writable.map(({ host, inside }) => ({ inside, flags: ["--bind", host, inside] })),
    ...view.readOnly.map((mount) => ({ inside: mount.inside, flags: readOnlyMount(mount, view) })),
  ];
  // A folder must be mounted before those inside it.
  mounts.sort((a, b) => a.inside.length - b.inside.length);
  return [...mounts.flatMap(({ flags }) => flags), "--remount-ro", "/", "--chdir", view.cwd];
}

/** A link stays a link where its target is seen too, since programs find their libraries from their real path. */
function readOnlyMount({ host, inside }: Mount, view: View): string[] {
  const bind = ["--ro-bind-try", host, inside];
  if (inside !== host || !existsSync(host) || !lstatSync(host).isSymbolicLink()) return bind;
  const others = view.readOnly.filter((other) => other.host !== host && other.host === other.inside);
  const isSeen = (path: string): boolean => isSystemPath(path) || others.some((other) => isWithin(path, other.host));
  const target = realpathSync(host);
  return isSeen(target) && !isSeen(host) ? ["--symlink", target, host] : bind;
}
