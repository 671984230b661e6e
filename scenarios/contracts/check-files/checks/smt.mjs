import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fail, listObligations } from "./obligations.mjs";

const FILE = "obligations.smt2";
const TOKEN = /;.*|"[^"]*"|\|[^|]*\||[()]|[^\s();"|]+/g;
// Z3's own count of work, which unlike seconds gives the same answer on every machine.
const WORK_LIMIT = 2_000_000;
// Non-linear arithmetic can run on without adding to that count.
const SECONDS = 10;

const obligations = listObligations();
if (!existsSync(FILE)) fail(`${FILE} has not been written.`);
const source = readFileSync(FILE, "utf8").replace(/^\uFEFF/, "");
const commands = commandsOf(source);

const stray = commands.find(([word]) => !/^(declare-|define-|set-logic$|set-info$)/.test(word));
if (stray) fail(`${FILE} may hold only declarations and definitions. Remove every (${stray[0] ?? ""} ...).`);
const complaints = solve("");
if (complaints !== "") fail(`Z3 rejects ${FILE}:\n${complaints}`);

const problems = obligations.flatMap(({ number, text }) => {
  const problem = problemWith(`given_${number}`, `goal_${number}`);
  return problem ? [`${text}\nNot proved: ${problem}`] : [];
});
if (problems.length > 0) fail(problems.join("\n\n"));
console.log(`Z3 proves every obligation (${obligations.length}).`);

function problemWith(given, goal) {
  const missing = [given, goal].filter((name) => !commands.some((c) => c[0].startsWith("define-") && c[1] === name));
  if (missing.length > 0) return `define ${missing.join(" and ")}.`;

  const refutation = `(and ${given} (not ${goal}))`;
  const output = solve([given, `(not ${goal})`, refutation].map((claim) => `(push)(assert ${claim})(check-sat)(pop)`).join(""));
  if (output.includes("(error")) return `${given} and ${goal} must be of sort Bool, with no parameters.`;
  const [canHold, canFail, refuted] = output.split("\n");
  if (canHold === "unsat") return `${given} can never hold, so anything would follow from it.`;
  if (canFail === "unsat") return `${goal} is true whatever the values, so it says nothing. Hypotheses go in ${given}.`;
  if (refuted === "sat") return `${goal} does not follow from ${given}.${counterexample(refutation)}`;
  if (canHold === "sat" && canFail === "sat" && refuted === "unsat") return undefined;
  return "Z3 cannot decide it. Use constants in place of quantifiers, and keep the arithmetic linear.";
}

function counterexample(refutation) {
  const constants = commands
    .filter(([word, , open, close]) => word === "declare-const" || (word === "declare-fun" && open + close === "()"))
    .map(([, name]) => name);
  if (constants.length === 0) return "";
  const values = solve(`(assert ${refutation})(check-sat)(get-value (${constants.join(" ")}))`);
  return values.startsWith("sat") ? ` A counterexample: ${values.slice(3).trim().replace(/\s+/g, " ")}` : "";
}

function solve(queries) {
  const input = `${source}\n${queries}\n`;
  const run = spawnSync(process.env.Z3, ["-in", "-smt2", `-T:${SECONDS}`, `rlimit=${WORK_LIMIT}`], { input, encoding: "utf8" });
  if (run.error) throw run.error;
  return run.stdout.trim();
}

/** Each top-level command, as the tokens inside its brackets. */
function commandsOf(text) {
  const found = [];
  let depth = 0;
  for (const token of text.match(TOKEN) ?? []) {
    if (token.startsWith(";")) continue;
    if (depth === 0 && token !== "(") fail(`${FILE} has ${token} outside any command.`);
    if (token === ")") depth--;
    if (depth > 0) found.at(-1).push(token);
    else if (token === "(") found.push([]);
    if (token === "(") depth++;
  }
  if (depth > 0) fail(`${FILE} lacks a closing bracket in (${found.at(-1).slice(0, 2).join(" ")} ...).`);
  return found;
}
