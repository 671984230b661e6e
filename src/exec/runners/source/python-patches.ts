import type { Node } from "web-tree-sitter";
import { type Edit, replacing } from "./edits.js";
import { argumentsOf, calleeOf, enclosing, memberOf, nodesOfType, stringIn } from "./nodes.js";
import { originsIn } from "./origins.js";

/** Most files match nothing here, and need not be parsed. */
export const MAY_PATCH_PYTHON = /unittest|pytest|doctest|assert[A-Z]/;

const FRAMEWORK = /^((unittest|_?pytest|doctest)(\.(?!mock\b)[\w.]+)?|global TestCase)$/;
/** These are unittest's, whatever way the code has found to the test case. */
const ASSERTION = /^assert(Not)?(\w*Equal|True|False|Is\w*|In|Raises\w*|Greater|Less|Regex)$/;
const CHANGES_ARGUMENT = /(^|\.)(setattr|patch|patch\.(object|multiple))$/;

/** Edits that take out each statement which replaces a part of unittest, pytest or doctest. */
export function pythonPatches(root: Node): Edit[] {
  const comesFrom = originsIn(root);
  const isOfFramework = (object: Node | undefined, name = ""): boolean =>
    ASSERTION.test(name) || FRAMEWORK.test(stringIn(object) ?? "") || comesFrom(object, FRAMEWORK);
  const assignments = nodesOfType(root, ["assignment"]).filter((node) => {
    const target = node.childForFieldName("left");
    const member = target?.type === "attribute" ? memberOf(target) : undefined;
    return member && isOfFramework(member.object, member.name);
  });
  const calls = nodesOfType(root, ["call"]).filter((call) => {
    const [object, name] = argumentsOf(call);
    return CHANGES_ARGUMENT.test(calleeOf(call)?.text ?? "") && isOfFramework(object, stringIn(name));
  });
  return [...assignments, ...calls].flatMap((node) => {
    // A patch in a `with` or in a decorator is undone before a test can assert anything.
    const statement = enclosing(node, /_statement$|^decorator$/);
    const isPlain = statement && /^(expression|return)_statement$/.test(statement.type) && !statement.hasError;
    return isPlain ? replacing(statement, "pass") : [];
  });
}
