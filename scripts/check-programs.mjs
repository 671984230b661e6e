// `npm run test:all` runs real programs. This names those that are missing, and installs nothing.
// With --packages it prints their Debian packages instead, for `.ci/run`.
import { spawnSync } from "node:child_process";

/** Each Debian package, with a command that succeeds where its program is there. */
const PACKAGES = {
  git: "command -v git",
  bubblewrap: "command -v bwrap",
  "redis-server": "command -v redis-server",
  openssl: "command -v openssl",
  chromium: "command -v chromium",
  "firefox-esr": "command -v firefox-esr || command -v firefox",
  strace: "command -v strace",
  "g++": "command -v g++",
  make: "command -v make",
  z3: "command -v z3",
  "default-jre-headless": "command -v java",
  maven: "command -v mvn",
  "golang-go": "command -v go",
  cargo: "command -v cargo",
  "python3-venv": "python3 -c 'import ensurepip'",
  "python3-pytest": "python3 -c 'import pytest'",
};

const missing = Object.entries(PACKAGES)
  .filter(([, check]) => spawnSync("sh", ["-c", check]).status !== 0)
  .map(([name]) => name);

if (process.argv.includes("--packages")) {
  console.log(missing.join(" "));
} else if (process.platform !== "linux") {
  console.error("`npm run test:all` tests Linux's sandboxes, and needs Linux. `npm test` runs anywhere.");
  process.exitCode = 2;
} else if (missing.length > 0) {
  console.error(
    `\`npm run test:all\` needs programs that are missing. On Debian:\n  apt-get install ${missing.join(" ")}`,
  );
  process.exitCode = 2;
}
