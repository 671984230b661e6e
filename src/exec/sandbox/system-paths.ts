import { existsSync } from "node:fs";
import { isWithin, namesIn } from "./programs.js";

/** The system's programs and libraries, which every confined command can read. */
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

/** The files and folders of `/etc` that every confined command can read. */
export function systemSettings(): string[] {
  const settings = namesIn("/etc").filter((name) => SETTINGS.test(name));
  return [...settings.map((name) => `/etc/${name}`), ...CERTIFICATES].filter((path) => existsSync(path));
}

/** Whether every confined command sees this path. */
export function isSystemPath(path: string): boolean {
  const setting = /^\/etc\/([^/]+)/.exec(path)?.[1] ?? "";
  return SETTINGS.test(setting) || [...SYSTEM_FOLDERS, ...CERTIFICATES].some((folder) => isWithin(path, folder));
}
