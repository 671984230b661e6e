import type { Node } from "web-tree-sitter";
import { type Edit, replacing } from "./edits.js";
import { RUNNER_MODULES } from "./js-tests.js";
import { argumentsOf, calleeOf, memberOf, nodesOfType } from "./nodes.js";
import { type ComesFrom, GLOBAL_OBJECT, originsIn } from "./origins.js";

const MODULES = `${RUNNER_MODULES}|(node:)?assert(/strict)?|chai|expect|should`;
const GLOBALS = "expect|it|test|describe";

/** Most files match nothing here, and need not be parsed. */
export const MAY_PATCH_JS = new RegExp(`["'](${MODULES})["']|\\b(expect|chai|global|globalThis)\\b`);

const FRAMEWORK = new RegExp(`^(${MODULES}|global (${GLOBALS}|chai))$`);
const FRAMEWORK_GLOBAL = new RegExp(`^global (${GLOBALS})$`);
const NAMES_GLOBAL = new RegExp(`^["'{]\\s*(${GLOBALS})\\b`);
/** Code may add a function of its own to `assert`, and then needs it. */
const ASSERTION = new RegExp(
  `\\b(${GLOBALS}|assert|should|ok|fail|throws|rejects|match|strict|ifError|eql?|run|\\w*[eE]quals?|(to|not|doesNot)[A-Z]\\w*)\\b`,
);
const CHANGES_ARGUMENT =
  /^(Object\.(assign|defineProperty|defineProperties)|Reflect\.(set|defineProperty)|.*\.(mock\.method|spyOn|stub)|mock\.method)$/;
const CHANGES_OWNER = /^(extend|use|addEqualityTesters|(add|overwrite)(Chainable)?(Method|Property))$/;

/** Edits that take out each expression which replaces a part of a test runner or of its assertions. */
export function jsPatches(root: Node): Edit[] {
  const comesFrom = originsIn(root);
  const patches = [
    ...nodesOfType(root, ["assignment_expression"]).filter((node) => assignsToFramework(node, comesFrom)),
    ...nodesOfType(root, ["call_expression"]).filter((node) => changesFramework(node, comesFrom)),
  ];
  return patches.filter((node) => !node.hasError).map((node) => replacing(node, "void 0"));
}

function assignsToFramework(assignment: Node, comesFrom: ComesFrom): boolean {
  const target = assignment.childForFieldName("left");
  const member = memberOf(target);
  if (!member || comesFrom(member.object, GLOBAL_OBJECT)) return comesFrom(target, FRAMEWORK_GLOBAL);
  return (member.name === undefined || ASSERTION.test(member.name)) && comesFrom(member.object, FRAMEWORK);
}

function changesFramework(call: Node, comesFrom: ComesFrom): boolean {
  const callee = calleeOf(call);
  const member = memberOf(callee);
  if (CHANGES_OWNER.test(member?.name ?? "")) return comesFrom(member?.object, FRAMEWORK);
  const [target, what] = argumentsOf(call);
  if (!what || !CHANGES_ARGUMENT.test(callee?.text ?? "")) return false;
  if (comesFrom(target, GLOBAL_OBJECT)) return NAMES_GLOBAL.test(what.text);
  return (!/^(string|object)$/.test(what.type) || ASSERTION.test(what.text)) && comesFrom(target, FRAMEWORK);
}
