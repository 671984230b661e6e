import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { execa } from "execa";
import { UserError } from "../../base/errors.js";
import { findProgram, isWithin } from "./programs.js";

export type SandboxMode = "auto" | "required" | "off";

/** `bubblewrap` is the program's path; without it, commands run unconfined. */
export interface Sandbox {
  bubblewrap?: string;
  /** Why bubblewrap is not used, where it was wanted. */
  problem?: string;
}

/** What a confined command can see besides the system's programs. */
export interface View {
  /** Folders of the host, by the path at which they appear. */
  writable: Record<string, string>;
  readOnly: Record<string, string>;
  cwd: string;
  network?: boolean;
  /** The command is the namespace's first process, and must reap its children. */
  init?: boolean;
}

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];

/** What programs need of `/etc`. The rest of it may hold secrets. */
const SETTINGS =
  /^(alternatives|ld\.so\..*|passwd|group|hosts|nsswitch\.conf|localtime|os-release|mime\.types|fonts|java.*|maven|python3.*|debian_version|services|protocols)$/;
const CERTIFICATES = [
  "/etc/ssl/certs",
  "/etc/ssl/cert.pem",
  "/etc/ssl/openssl.cnf",
  "/etc/ca-certificates",
  "/etc/crypto-policies",
  "/etc/pki/tls/certs",
  "/etc/pki/tls/cert.pem",
  "/etc/pki/ca-trust",
  "/etc/pki/java",
];

export async function chooseSandbox(mode: SandboxMode): Promise<Sandbox> {
  if (mode === "off") return {};
  const bubblewrap = findProgram("bwrap");
  const problem = bubblewrap ? await tryOut(bubblewrap) : "bubblewrap (bwrap) is not installed";
  if (!problem) return { bubblewrap };
  if (mode === "auto") return { problem };
  throw new UserError(`--sandbox required, but ${problem}. Install the bubblewrap package, or use --sandbox auto.`);
}

/** The warning that goes with a sandbox that could not be had. */
export function sandboxWarning({ problem }: Sandbox): string | undefined {
  return (
    problem && `No sandbox: ${problem}. The model's code keeps its limits, but can reach your files and the network.`
  );
}

/** The command line that runs `argv` in the sandbox. */
export function confine({ bubblewrap }: Sandbox, view: View, argv: string[]): [string, ...string[]] {
  if (!bubblewrap) return argv as [string, ...string[]];
  // A folder must be mounted before those inside it.
  const mounts = [
    ...Object.entries(view.writable).map(([inside, host]) => ["--bind", host, inside]),
    ...Object.entries(view.readOnly).map(([inside, host]) => readOnlyMount(inside, host, view)),
  ].sort((a, b) => String(a[2]).length - String(b[2]).length);
  return [
    bubblewrap,
    "--unshare-all",
    "--die-with-parent",
    "--cap-drop",
    "ALL",
    "--hostname",
    "patchbench",
    ...(view.network ? ["--share-net", "--ro-bind-try", "/etc/resolv.conf", "/etc/resolv.conf"] : []),
    ...(view.init ? ["--as-pid-1"] : []),
    ...systemMounts(),
    ...mounts.flat(),
    "--remount-ro",
    "/",
    "--chdir",
    view.cwd,
    "--",
    ...argv,
  ];
}

/** The paths, each at its own place. */
export function inPlace(paths: Iterable<string>): Record<string, string> {
  return Object.fromEntries([...paths].map((path) => [path, path]));
}

/** Whether every confined command sees this path. */
export function isSystemPath(path: string): boolean {
  const setting = /^\/etc\/([^/]+)/.exec(path)?.[1] ?? "";
  return SETTINGS.test(setting) || [...SYSTEM_FOLDERS, ...CERTIFICATES].some((folder) => isWithin(path, folder));
}

/** A link stays a link where its target is seen too, since programs find their libraries from their real path. */
function readOnlyMount(inside: string, host: string, { readOnly }: View): string[] {
  const bind = ["--ro-bind-try", host, inside];
  if (inside !== host || !existsSync(host) || !lstatSync(host).isSymbolicLink()) return bind;
  const others = Object.keys(readOnly).filter((path) => path !== host && readOnly[path] === path);
  const seen = (path: string): boolean => isSystemPath(path) || others.some((other) => isWithin(path, other));
  const target = realpathSync(host);
  return seen(target) && !seen(host) ? ["--symlink", target, host] : bind;
}

let system: string[] | undefined;

function systemMounts(): string[] {
  system ??= [
    ...SYSTEM_FOLDERS.filter((path) => existsSync(path)).flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    ),
    ...[...readdirSync("/etc").flatMap((name) => (SETTINGS.test(name) ? `/etc/${name}` : [])), ...CERTIFICATES]
      .filter((path) => existsSync(path))
      .flatMap((path) => ["--ro-bind", path, path]),
    "--proc",
    "/proc",
    "--dev",
    "/dev",
    // To the kernel a root user inside is still root, and could write the machine's settings here.
    ...["/proc/sys", "/proc/sysrq-trigger"].flatMap((path) => ["--ro-bind-try", path, path]),
  ];
  return system;
}

async function tryOut(bubblewrap: string): Promise<string | undefined> {
  const [file, ...args] = confine({ bubblewrap }, { writable: {}, readOnly: {}, cwd: "/" }, ["/bin/sh", "-c", ":"]);
  const result = await execa(file, args, { reject: false, timeout: 60_000, stdin: "ignore" });
  if (!result.failed) return undefined;
  return `bubblewrap is blocked here (${result.stderr.trim().split("\n")[0] || `exit code ${result.exitCode}`})`;
}
