// Installs the packages that are missing and builds what is stale. It uses Node alone, since it runs on a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19))
  stop(`patchbench needs Node 20.19 or later, and this is ${process.version}.`);

const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const missing = Object.keys({ ...dependencies, ...devDependencies }).some(
  (name) => !existsSync(join(root, "node_modules", name)),
);
if (missing) {
  console.error("Installing packages.");
  // `npm install -g git+URL` runs this with the settings of a global install, and without the compiler.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_config_(global|prefix|location|omit|dry_run|install_links)$/i.test(name),
    ),
  );
  run("npm", ["install", "--include=dev", "--ignore-scripts", "--no-save", "--no-audit", "--no-fund"], env);
}

const stamp = join(root, "dist", ".built");
const sources = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".ts"),
);
if (!existsSync(stamp) || sources.some((path) => statSync(join(root, "src", path)).mtimeMs > statSync(stamp).mtimeMs)) {
  console.error("Building.");
  rmSync(join(root, "dist"), { recursive: true, force: true });
  run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.build.json"], process.env);
  writeFileSync(stamp, "");
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
function run(program, args, env) {
  // Standard output is left to the command that follows.
  if (spawnSync(program, args, { cwd: root, env, stdio: ["ignore", 2, 2] }).status !== 0)
    stop(`\`${[program, ...args].join(" ")}\` failed.`);
}

/** @param {string} message */
function stop(message) {
  console.error(message);
  process.exit(2);
}
