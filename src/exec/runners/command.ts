import { posix } from "node:path";
import picomatch from "picomatch";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { packageScripts } from "./package-scripts.js";
import { TEST_RUNNERS } from "./runners.js";
import type { TestRunner } from "./test-runner.js";

export interface Project {
  files: Tree;
  blobs: Blobs;
  /** Where the command runs, from the repository's root. */
  cwd?: string;
}

/** A word with its quotes, or what separates two commands. */
const TOKEN = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|>&|[^\s"'&|;])+|&&|\|\||[;|&\n]/g;
const SEPARATOR = /^(&&|;|\n)$/;
const BEYOND_READING = /^(cd|pushd|if|for|while|\|\|?|&)$|\$\(|`|^\(/;
const LINTER = /(?<![\w-])(eslint|prettier|standard|xo|biome|oxlint|tsd|ruff|flake8|mypy|black|--noEmit|go vet)\b/;
const COVERAGE_WRAPPER = /^(nyc|c8)$/;
const DEEPEST_SCRIPT = 5;

/**
 * A command that runs only these test files, whose paths are from the repository's root. Steps that prepare the
 * tests stay, and linters go. `undefined` where the command cannot be narrowed.
 */
export function narrowCommand(command: string, testPaths: string[], project: Project): string | undefined {
  const steps = stepsOf(command, project);
  const [step, ...others] = steps.filter(runnerIn);
  const runner = step && runnerIn(step);
  if (!runner || others.length > 0 || steps.flat().some((word) => BEYOND_READING.test(word))) return undefined;

  const fromCwd = (path: string): string => posix.relative(`/${project.cwd ?? ""}`, `/${path}`);
  const testFiles = testPaths.map(fromCwd).filter((path) => runner.testFiles.test(path) && !path.startsWith("../"));
  if (testFiles.length === 0) return undefined;
  const paths = Object.keys(project.files).map(fromCwd);
  const start = step.findLastIndex((_word, index) => runner.command.test(step.slice(index).join(" ")));
  const narrowed = runner.narrow(step.slice(start), testFiles, (word) => namesPath(word, paths));
  if (!narrowed) return undefined;

  const launcher = step.slice(0, start);
  const wrapper = launcher.findIndex((word) => COVERAGE_WRAPPER.test(word));
  const preparation = steps.slice(0, steps.indexOf(step)).filter((words) => !LINTER.test(words.join(" ")));
  const tests = [...(wrapper === -1 ? launcher : launcher.slice(0, wrapper)), ...narrowed];
  return [...preparation, tests].map((words) => words.join(" ")).join(" && ");
}

/** The words of each command in a row, with a call of a package script replaced by that script's own. */
function stepsOf(command: string, project: Project, depth = 0): string[][] {
  const steps: string[][] = [[]];
  for (const token of command.match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) steps.push([]);
    else steps.at(-1)?.push(token);
  }
  const scripts = packageScripts(project.files, posix.join(project.cwd ?? "", "package.json"), project.blobs);
  return steps
    .flatMap((words) => {
      const script = depth < DEEPEST_SCRIPT ? scriptCalledBy(words, scripts) : undefined;
      return script ? stepsOf(script, project, depth + 1) : [words];
    })
    .filter((words) => words.length > 0);
}

function scriptCalledBy(words: string[], scripts: Map<string, string>): string | undefined {
  const call = /^(?:npm|pnpm|yarn)(?: -s| --silent)?(?: run(?:-script)?)?(?: -s| --silent)? (\S+)(?: --(?= |$))?(.*)$/;
  const [, written = "", rest = ""] = call.exec(words.join(" ")) ?? [];
  const name = written === "t" ? "test" : written;
  if (!scripts.has(name)) return undefined;
  return [scripts.get(`pre${name}`), `${scripts.get(name)}${rest}`].filter(Boolean).join(" && ");
}

function runnerIn(words: string[]): TestRunner | undefined {
  return TEST_RUNNERS.find((runner) => runner.command.test(words.join(" ")));
}

/** Whether a word is one of the paths, a folder of one, or a pattern that matches one. */
function namesPath(word: string, paths: string[]): boolean {
  const name = posix.normalize(word.replace(/["']/g, "")).replace(/\/$/, "");
  if (name.startsWith("-")) return false;
  const matches = picomatch([name, `${name}/**`]);
  return name === "." || paths.some((path) => matches(path));
}
