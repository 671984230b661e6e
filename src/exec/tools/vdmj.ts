import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { messageOf, UserError } from "../../base/errors.js";
import { cachePath } from "../../base/package.js";
import { blobId } from "../../schema/blobs.js";
import { findProgram } from "../sandbox/programs.js";
import { findJava } from "./java.js";
import type { OutsideTool, Progress } from "./outside-tool.js";

const GROUP = "dk.au.ece.vdmj";
const VERSION = "4.6.0";
const SHA256 = "b864fcc59fc0286332c3b5e600714fae3c39f51789dad7efb9912562df5846f5";
const ARTIFACT = `${GROUP}:vdmj:${VERSION}`;
const JAR = `vdmj-${VERSION}.jar`;
const COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";
const FETCH_MILLISECONDS = 300_000;
// Java sizes its heap by the host's memory, which is past the sandbox's limit. The rest suits a run of half a second.
const JAVA_FLAGS = "-Xmx256m -Xss4m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dfile.encoding=UTF-8";
const HOW =
  "Install Maven (`apt-get install maven` or `brew install maven`), or set PATCHBENCH_MAVEN_REPOSITORY to the URL " +
  `of a Maven repository, or set VDMJ_JAR to a copy of ${JAR}.`;

/** The VDM-SL checker, as `"$JAVA" $JAVA_FLAGS -jar "$VDMJ_JAR"`. */
export const vdmj: OutsideTool = {
  async provide(progress) {
    const java = await findJava();
    const jar = presentJar() ?? (await fetchJar(progress));
    return { mounts: [java.home, jar], env: { JAVA: join(java.home, "bin/java"), JAVA_FLAGS, VDMJ_JAR: jar } };
  },
  async describe() {
    const java = await findJava();
    const jar = presentJar();
    const where = jar ? `at ${jar}` : `will be fetched ${source().label} on first use`;
    return `VDMJ ${VERSION} ${where}; Java ${java.version}`;
  },
};

/** A damaged copy in the cache counts as absent, and is fetched again. */
function presentJar(): string | undefined {
  const given = process.env.VDMJ_JAR;
  if (given) {
    verify(readGiven(given), `VDMJ_JAR (${given})`);
    return realpathSync(given);
  }
  const cached = cachePath("tools", JAR);
  return existsSync(cached) && blobId(readFileSync(cached)) === SHA256 ? realpathSync(cached) : undefined;
}

function readGiven(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`VDMJ_JAR names ${path}, which cannot be read: ${messageOf(error)}`);
  }
}

async function fetchJar(progress: Progress): Promise<string> {
  const { label, save } = source();
  const cached = cachePath("tools", JAR);
  progress(`Fetching VDMJ ${VERSION} ${label}`);
  mkdirSync(dirname(cached), { recursive: true });
  const folder = mkdtempSync(`${cached}.part-`);
  try {
    await save(folder).catch((error: unknown) => {
      throw new UserError(`${ARTIFACT} could not be fetched ${label}: ${messageOf(error)}\n${HOW}`);
    });
    verify(readFileSync(join(folder, JAR)), `The file fetched ${label}`);
    renameSync(join(folder, JAR), cached);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return realpathSync(cached);
}

function source(): { label: string; save: (folder: string) => Promise<void> } {
  const repository = process.env.PATCHBENCH_MAVEN_REPOSITORY?.trim();
  if (repository) return { label: "from PATCHBENCH_MAVEN_REPOSITORY", save: (folder) => download(repository, folder) };
  const maven = findProgram("mvn");
  if (maven) return { label: "with Maven", save: (folder) => copyWithMaven(maven, folder) };
  throw new UserError(`VDMJ (${ARTIFACT}) is needed, and there is no mvn on PATH to fetch it with. ${HOW}`);
}

async function download(repository: string, folder: string): Promise<void> {
  const url = [repository.replace(/\/+$/, ""), ...GROUP.split("."), "vdmj", VERSION, JAR].join("/");
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_MILLISECONDS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  writeFileSync(join(folder, JAR), Buffer.from(await response.arrayBuffer()));
}

async function copyWithMaven(maven: string, folder: string): Promise<void> {
  const args = ["--batch-mode", "--quiet", COPY_GOAL, `-Dartifact=${ARTIFACT}`, `-DoutputDirectory=${folder}`];
  const result = await execa(maven, args, {
    cwd: folder,
    all: true,
    reject: false,
    stdin: "ignore",
    timeout: FETCH_MILLISECONDS,
  });
  if (result.failed) throw new Error(result.all.match(/\[ERROR\] (.+)/)?.[1] ?? result.shortMessage);
}

function verify(bytes: Buffer, what: string): void {
  const found = blobId(bytes);
  if (found !== SHA256) throw new UserError(`${what} is not ${JAR}: its SHA-256 is ${found}, not ${SHA256}.`);
}
