import type { Node } from "web-tree-sitter";

/** The types of node that are functions, in JavaScript and in Python. */
export const FUNCTION =
  /^((arrow|generator)_function|(generator_)?function_(declaration|expression|definition)|method_definition|lambda)$/;

export function nodesOfType(root: Node, types: string[]): Node[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}

export function partsOf(node: Node | null): Node[] {
  return (node?.namedChildren ?? []).filter((child) => child !== null).filter((child) => child.type !== "comment");
}

/** The nearest node around this one whose type matches. */
export function enclosing(node: Node, type: RegExp): Node | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  return type.test(parent.type) ? parent : enclosing(parent, type);
}

export function argumentsOf(call: Node): Node[] {
  return partsOf(call.childForFieldName("arguments"));
}

export function calleeOf(call: Node): Node | null {
  return call.childForFieldName("function");
}

export function stringIn(node: Node | null | undefined): string | undefined {
  return node && /^(template_)?string$/.test(node.type) ? node.text.slice(1, -1) : undefined;
}

/** The parts of `a.b`, `a["b"]` or `a[b]`. The last has no name. */
export function memberOf(node: Node | null): { object: Node; name?: string } | undefined {
  if (!node || !/^(member_expression|subscript_expression|attribute|subscript)$/.test(node.type)) return undefined;
  const parts = partsOf(node);
  const [object] = parts;
  const key = parts.at(-1);
  return object && { object, name: node.type.startsWith("subscript") ? stringIn(key) : key?.text };
}
