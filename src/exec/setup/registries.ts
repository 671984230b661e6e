import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { decodeText } from "../../base/text.js";
import type { Toolchain } from "../sandbox/toolchain.js";

const NPM_KEY = "(@[^:]+:)?registry|(https?[-_])?proxy|no[-_]?proxy|ca(file|\\[\\])?|strict[-_]ssl";
const PIP_KEY = "(extra[-_])?index[-_]url|no[-_]index|find[-_]links|trusted[-_]host|cert|proxy|(default[-_])?timeout";
const GO_KEY = "GO(PROXY|SUMDB|NOPROXY|NOSUMDB|PRIVATE|INSECURE)";
const VARIABLES = new RegExp(
  `^(${[
    "(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|GIT_SSL_CAINFO",
    `p?npm_config_(${NPM_KEY})|YARN_(NPM_)?REGISTRY(_SERVER)?|COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)`,
    `PIP_(${PIP_KEY})|UV_((DEFAULT_|EXTRA_)?INDEX(_URL)?|FIND_LINKS|NATIVE_TLS)`,
    `${GO_KEY}|CARGO_HTTP_(CAINFO|PROXY)|CARGO_REGISTRIES_\\w+_(INDEX|PROTOCOL)`,
  ].join("|")})$`,
  "i",
);

/**
 * What package managers need in order to reach their registries from this machine: certificates, proxies and mirrors.
 * Tokens are left out, but for the variables that the user lists in PATCHBENCH_SETUP_ENV.
 */
export function registrySettings(): Toolchain {
  const listed = (process.env.PATCHBENCH_SETUP_ENV ?? "").split(/[\s,]+/);
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    value !== undefined && (VARIABLES.test(name) || listed.includes(name)) ? [[name, value] as const] : [],
  );
  const files = Object.entries(settingsFiles()).filter(([, text]) => text.trim() !== "");
  const values = [...variables, ...files].map(([, text]) => text).join("\n");
  const paths = [...values.matchAll(/(?:^|[\s="']|file:\/\/)(\/[^\s"']+)/g)].map(([, path = ""]) => path);
  return {
    env: Object.fromEntries(variables),
    home: Object.fromEntries(files),
    mounts: paths.filter((path) => existsSync(path)),
  };
}

/** The text without the passwords of proxies and mirrors. */
export function withoutPasswords(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/]+@/g, "").replace(/<password>.*?<\/password>/gs, "");
}

function settingsFiles(): Record<string, string> {
  const { XDG_CONFIG_HOME, CARGO_HOME, PIP_CONFIG_FILE, NPM_CONFIG_USERCONFIG } = process.env;
  const config = XDG_CONFIG_HOME || join(homedir(), ".config");
  const cargo = CARGO_HOME || join(homedir(), ".cargo");
  const pip = ["/etc/pip.conf", join(homedir(), ".pip/pip.conf"), join(config, "pip/pip.conf"), PIP_CONFIG_FILE];
  const pipKeys = keysOf(read(...pip).replace(/\n[ \t]+(?=\S+$)/gm, " "), PIP_KEY);
  const maven = read(join(homedir(), ".m2/settings.xml"))
    .replace(/<!--.*?-->/gs, "")
    .match(/<(mirrors|proxies)>.*?<\/\1>/gs);
  return {
    ".npmrc": keysOf(read("/etc/npmrc", NPM_CONFIG_USERCONFIG || join(homedir(), ".npmrc")), NPM_KEY),
    ".config/pip/pip.conf": pipKeys && `[global]\n${pipKeys}`,
    ".config/go/env": keysOf(read(join(config, "go/env")), GO_KEY),
    ".cargo/config.toml": (read(join(cargo, "config.toml")) || read(join(cargo, "config")))
      .split(/^(?=\[)/m)
      .filter((table) => /^\[(source\.|registries\.|http\])/.test(table))
      .join("")
      .replace(/^\s*(#|token|secret-key|credential-provider).*$/gm, ""),
    ".m2/settings.xml": maven ? `<settings>${maven.join("")}</settings>\n` : "",
  };
}

/** The lines of `KEY=VALUE` text that set these keys. Of two for one key, the later counts. */
function keysOf(text: string, keys: string): string {
  const lines = [...text.matchAll(new RegExp(`^[ \\t]*(${keys})[ \\t]*=.*`, "gim"))];
  const latest = new Map(lines.map(([line, key = ""]) => [key.endsWith("[]") ? line : key, `${line.trim()}\n`]));
  return [...latest.values()].join("");
}

function read(...paths: Array<string | undefined>): string {
  const texts = paths.map((path) => {
    try {
      return decodeText(readFileSync(path ?? "")).replaceAll("\r", "");
    } catch {
      return "";
    }
  });
  return texts.join("\n").trim();
}
