import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.js";
import { findProgram } from "../sandbox/programs.js";
import { printedBy } from "./output.js";

const OLDEST = 11;
const NEED = `VDMJ needs Java ${OLDEST} or later`;
const HOW = "Install it with `apt-get install default-jre-headless` or `brew install openjdk`, or set JAVA_HOME.";

/** The Java of JAVA_HOME, or else of PATH. */
export async function findJava(): Promise<{ home: string; version: number }> {
  const chosen = process.env.JAVA_HOME && join(process.env.JAVA_HOME, "bin/java");
  const launcher = chosen && existsSync(chosen) ? chosen : findProgram("java");
  // The launcher may be a version manager's shim, so Java itself is asked where it lives.
  const settings = launcher && (await printedBy(launcher, ["-XshowSettings:properties", "-version"]));
  const home = settings?.match(/^\s*java\.home = (.+)$/m)?.[1];
  const version = Number(settings?.match(/^\s*java\.specification\.version = (?:1\.)?(\d+)/m)?.[1]);
  if (!home) throw new UserError(`${NEED}, and no working java was found. ${HOW}`);
  if (!(version >= OLDEST)) throw new UserError(`${NEED}, and ${launcher} is Java ${version}. ${HOW}`);
  return { home: realpathSync(home), version };
}
