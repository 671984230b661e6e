// The tests run real programs. This installs those that are missing, where it may, and otherwise says how to.
import { spawnSync } from "node:child_process";

/** Each program, with the Debian package that has it. */
const PROGRAMS = {
  git: "git",
  bwrap: "bubblewrap",
  "redis-server": "redis-server",
  chromium: "chromium",
  strace: "strace",
  "g++": "g++",
  make: "make",
  z3: "z3",
  java: "default-jre-headless",
  mvn: "maven",
  python3: "python3-venv",
};

/** @param {string} program */
const has = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;

const missing = Object.entries(PROGRAMS).flatMap(([program, name]) => (has(program) ? [] : name));
if (missing.length > 0) {
  const install = `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${missing.join(" ")}`;
  const allowed = process.getuid?.() === 0 && has("apt-get");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  if (!allowed || spawnSync("sh", ["-c", install], { env, stdio: "inherit" }).status !== 0) {
    console.error(`The tests need Linux, and programs that are missing here. On Debian, as root:\n  ${install}`);
    process.exit(2);
  }
}
