import type { Node } from "web-tree-sitter";
import { type Binding, bindingsIn, bindingsOf } from "./bindings.js";
import { argumentsOf, calleeOf, memberOf, partsOf, stringIn } from "./nodes.js";

/** Whether an expression is a part of a module, such as `node:assert`, or of a global, such as `global expect`. */
export type ComesFrom = (node: Node | null | undefined, origin: RegExp) => boolean;

const LOADS_MODULE = /^(require|import|__import__|(importlib\.)?import_module|sys\.modules\.get)$/;
const GIVES_PART = /^(Object\.getPrototypeOf|getattr)$/;
const HOLDS_VALUES = /^((await|parenthesized|as|non_null|binary)_expression|array|list|tuple)$/;
export const GLOBAL_OBJECT = /^global (globalThis|global|window)$/;

/** Follows the names of one file to where their values come from, through imports and other names. */
export function originsIn(root: Node): ComesFrom {
  let known: Binding[] | undefined;

  function originsOf(node: Node, followed: Set<Binding>): string[] {
    const follow = (next: Node | null | undefined): string[] => (next ? originsOf(next, followed) : []);
    if (node.type === "identifier") {
      known ??= bindingsIn(root);
      const { text } = node;
      if (!known.some(({ name }) => name === text)) return [`global ${text}`];
      const bindings = bindingsOf(node, known).filter((binding) => !followed.has(binding));
      for (const binding of bindings) followed.add(binding);
      return bindings.flatMap(({ module, value }) => module ?? follow(value));
    }
    const member = memberOf(node);
    if (member) {
      if (/^(sys\.modules|import\.meta)$/.test(member.object.text)) return [member.name ?? ""];
      return follow(member.object).map((origin) => (GLOBAL_OBJECT.test(origin) ? `global ${member.name}` : origin));
    }
    const callee = calleeOf(node)?.text ?? "";
    if (LOADS_MODULE.test(callee)) return [stringIn(argumentsOf(node)[0]) ?? ""];
    if (GIVES_PART.test(callee)) return follow(argumentsOf(node)[0]);
    return HOLDS_VALUES.test(node.type) ? partsOf(node).flatMap(follow) : [];
  }

  return (node, origin) => (node ? originsOf(node, new Set()).some((each) => origin.test(each)) : false);
}
