import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { UserError } from "../../record/errors.js";
import { findProgram, isProgram, outputOf } from "./program.js";

const OLDEST = 11;
const HOW = "Install it with `apt-get install default-jre-headless` or `brew install openjdk`, or set JAVA_HOME.";

export interface Java {
  path: string;
  version: number;
  /** All that this Java reads as it starts. */
  mounts: string[];
}

/** The Java of JAVA_HOME, or else of PATH. */
export async function findJava(): Promise<Java> {
  const chosen = process.env.JAVA_HOME && join(process.env.JAVA_HOME, "bin/java");
  const launcher = chosen && isProgram(chosen) ? chosen : findProgram("java");
  // The launcher may be a version manager's shim, so Java itself is asked where it lives.
  const settings = launcher && (await outputOf(launcher, ["-XshowSettings:properties", "-version"]));
  const folder = settings?.match(/^\s*java\.home = (.+)$/m)?.[1];
  const version = Number(settings?.match(/^\s*java\.specification\.version = (?:1\.)?(\d+)/m)?.[1]);
  if (!folder) throw new UserError(`VDMJ needs Java ${OLDEST} or later, and no working java was found. ${HOW}`);
  if (!(version >= OLDEST))
    throw new UserError(`VDMJ needs Java ${OLDEST} or later, and ${launcher} is ${version}. ${HOW}`);
  const home = realpathSync(folder);
  return { path: join(home, "bin/java"), version, mounts: [home, ...linkedSettings(home)] };
}

/** Distributions keep Java's settings under /etc, and link to them. */
function linkedSettings(home: string): string[] {
  const conf = join(home, "conf");
  const settings = existsSync(conf) ? readdirSync(conf, { recursive: true, encoding: "utf8" }) : [];
  return [join(home, "lib/jvm.cfg"), ...settings.map((path) => join(conf, path))]
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter((path) => !path.startsWith(home + sep));
}
