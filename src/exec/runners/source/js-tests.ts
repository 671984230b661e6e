import type { Node } from "web-tree-sitter";
import { loadSyntax } from "../../../syntax/parser.js";
import type { SourceFile, Surroundings } from "../test-runner.js";
import { type Edit, replacing, withEdits } from "./edits.js";
import { argumentsOf, calleeOf, enclosing, FUNCTION, memberOf, nodesOfType, stringIn } from "./nodes.js";
import { type ComesFrom, originsIn } from "./origins.js";

export const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
export const RUNNER_MODULES = "node:test|mocha|vitest|@jest/globals|tape|tap|ava";
const RUNNER_GLOBALS = "[fx]?(describe|it)|test|suite|context|specify|(before|after)(All|Each)?";

const RUNNER = new RegExp(`^(${RUNNER_MODULES}|global (${RUNNER_GLOBALS}))$`);
const REGISTERS = new RegExp(`^(${RUNNER_GLOBALS}|only|skip|todo|each|for|concurrent|sequential|fail(s|ing)|\\w+If)$`);
/** Most files match nothing here, and need not be parsed. */
const MAY_REGISTER = new RegExp(`["'](${RUNNER_MODULES})["']|\\.vitest\\b|\\b(${RUNNER_GLOBALS})(\\.\\w+)*\\s*[(\`]`);
const UNUSED_VALUE = /^(expression_statement|await_expression|binary_expression|arrow_function)$/;

/** A call that registers a test, a suite or a hook. */
interface Registration {
  title: string;
  text: string;
  /** Whether it is a hook or stands in a function, as in a library for tests. */
  mayBeTask: boolean;
  removal: Edit;
}

/**
 * A JavaScript source file without the tests and hooks that a reply has added, which would run once a test imports it.
 * One that the scenario has there, both at the start and in the reference, is put back as the reference has it.
 */
export async function restoreJsTests(file: SourceFile, { task }: Surroundings): Promise<string> {
  const written = await registrationsIn(file.path, file.reply);
  if (written.length === 0) return file.reply;

  const atStart = new Set((await registrationsIn(file.path, file.start)).map(({ title }) => title));
  const solved = await registrationsIn(file.path, file.solved);
  const wanted = solved.filter(({ title }) => atStart.has(title));
  const ofTask = await Promise.all(task.map(({ path, text }) => registrationsIn(path, text)));
  const isTask = task.length === 0 || [...solved, ...ofTask.flat()].some(({ mayBeTask }) => mayBeTask);
  const edits = written
    .filter(({ mayBeTask }) => !(mayBeTask && isTask))
    .map(({ title, removal }) => {
      const index = wanted.findIndex((each) => each.title === title);
      const [own] = index === -1 ? [] : wanted.splice(index, 1);
      return own ? { ...removal, text: own.text } : removal;
    });
  return withEdits(file.reply, edits);
}

/** The outermost ones, in the order of the text. */
async function registrationsIn(path: string, text: string): Promise<Registration[]> {
  if (!JAVASCRIPT.test(path) || !MAY_REGISTER.test(text)) return [];
  const read = (root: Node): Registration[] => {
    const comesFrom = originsIn(root);
    const found: Registration[] = [];
    for (const call of nodesOfType(root, ["call_expression"])) {
      const isInner = call.startIndex < (found.at(-1)?.removal.end ?? 0);
      if (!isInner && registers(call, comesFrom)) found.push(registrationOf(call));
    }
    return found;
  };
  return (await loadSyntax([path])).withTree(path, text, read) ?? [];
}

function registers(call: Node, comesFrom: ComesFrom): boolean {
  if (call.hasError || !UNUSED_VALUE.test(call.parent?.type ?? "")) return false;
  const given = argumentsOf(call);
  const takesBody = given.some(({ type }) => FUNCTION.test(type)) || (given.length > 1 && stringIn(given[0]));
  // In `it.each(rows)(name, body)`, what is called is itself a call.
  const outer = calleeOf(call);
  const callee = outer && memberOf(calleeOf(outer)) ? calleeOf(outer) : outer;
  const member = memberOf(callee);
  return Boolean(takesBody) && (!member || REGISTERS.test(member.name ?? "")) && comesFrom(callee, RUNNER);
}

function registrationOf(call: Node): Registration {
  // The name stays, so a file that calls a global which the runner lacks still cannot be loaded.
  const name = /^(?!import\b)[\w$]+/.exec(call.text)?.[0] ?? "0";
  return {
    title: stringIn(argumentsOf(call)[0]) ?? name,
    text: call.text,
    mayBeTask: enclosing(call, FUNCTION) !== undefined || stringIn(argumentsOf(call)[0]) === undefined,
    removal: replacing(call, `void ${name}`),
  };
}
