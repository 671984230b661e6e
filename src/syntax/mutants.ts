import type { Node } from "web-tree-sitter";
import { type Language, languageOf } from "./languages.js";
import type { Syntax } from "./parser.js";

export interface Mutant {
  /** The whole file, with one small change. */
  text: string;
  /** Where the change starts, counted from 1. */
  line: number;
  description: string;
}

interface Replacement {
  node: Node;
  to: string;
}

type Mutator = (node: Node, language: Language) => Replacement[] | Replacement | undefined;

const MUTATORS: Mutator[] = [
  swapOperator,
  swapName,
  raiseNumber,
  dropNegation,
  negateCondition,
  dropStatement,
  alterRegex,
];

/** Types, imports and annotations: a change there is a compiler's business, or nobody's. */
const INERT = /^(type|import|preproc_(include|def|function_def))|_type$|^(decorator|attribute_item|annotation|ERROR)$/;

/**
 * Every variant of a file that differs by one likely slip, in the order of the text; none for an unknown language.
 * Each still parses, but it may not type-check, may never end, or may behave just like the original.
 */
export function mutants(path: string, text: string, syntax: Syntax): Mutant[] {
  const language = languageOf(path);
  if (!language) return [];
  const found = syntax.withTree(path, text, (root) =>
    replacementsIn(root, language).map(({ node, to }) => ({
      text: text.slice(0, node.startIndex) + to + text.slice(node.endIndex),
      line: node.startPosition.row + 1,
      description: to === "" ? `${quote(node.text)} is removed` : `${quote(node.text)} becomes ${quote(to)}`,
    })),
  );
  return found ?? [];
}

function replacementsIn(root: Node, language: Language): Replacement[] {
  const changes: Replacement[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (INERT.test(node.type)) continue;
    for (const mutate of MUTATORS) changes.push(...[mutate(node, language) ?? []].flat());
    for (const child of node.namedChildren.toReversed()) if (child) waiting.push(child);
  }
  return changes.sort((a, b) => a.node.startIndex - b.node.startIndex);
}

const OPERATION =
  /^(binary_|boolean_operator|comparison_operator|augmented_assignment|assignment_|compound_assignment)/;
const OPERATORS = new Map([
  ...bothWays(["<", "<="], [">", ">="], ["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"]),
  ...bothWays(["&&", "||"], ["and", "or"], ["+", "-"], ["*", "/"], ["+=", "-="], ["*=", "/="]),
  ["%", "*"],
  ["//", "*"],
]);

function swapOperator(node: Node, language: Language): Replacement | undefined {
  if (!OPERATION.test(node.type)) return undefined;
  const operator = operatorOf(node);
  const to = OPERATORS.get(operator?.type ?? "");
  if (!operator || !to || (to === "not in" && language !== "python")) return undefined;
  // Arithmetic on text is not a slip that anyone makes.
  if (/^[-*/]/.test(to) && node.namedChildren.some((child) => child?.type.includes("string"))) return undefined;
  // In `a+-b` and `a*/* c */b`, the new operator would join what follows it.
  const joins = /[-+*/]/.test(node.text.charAt(operator.endIndex - node.startIndex));
  return { node: operator, to: joins ? `${to} ` : to };
}

const BOOLEANS = new Map(bothWays(["true", "false"], ["True", "False"]));
const CALLS = new Map(
  bothWays(["min", "max"], ["floor", "ceil"], ["any", "all"], ["some", "every"], ["startsWith", "endsWith"]),
);

function swapName(node: Node): Replacement | undefined {
  if (/^(true|false|boolean_literal)$/.test(node.type)) return swapped(node, BOOLEANS);
  if (!/^(call|call_expression|method_invocation)$/.test(node.type)) return undefined;
  const callee = node.childForFieldName("function") ?? node.childForFieldName("name");
  return callee ? swapped(callee.lastNamedChild ?? callee, CALLS) : undefined;
}

function raiseNumber(node: Node): Replacement | undefined {
  if (!/^(number|integer|(int|integer|decimal_integer|number)_literal)$/.test(node.type)) return undefined;
  // Rust's `pair.0` names a field.
  if (!/^(0|[1-9]\d{0,8})$/.test(node.text) || node.parent?.type === "field_expression") return undefined;
  return { node, to: String(Number(node.text) + 1) };
}

function dropNegation(node: Node): Replacement | undefined {
  const operand = isNegation(node) ? node.lastNamedChild : null;
  return operand ? { node, to: operand.text } : undefined;
}

function negateCondition(node: Node, language: Language): Replacement | undefined {
  if (!/^(if_statement|if_expression|elif_clause|ternary_expression)$/.test(node.type)) return undefined;
  const whole = node.childForFieldName("condition");
  const test = whole && /^(parenthesized_expression|condition_clause)$/.test(whole.type) ? whole.lastNamedChild : whole;
  if (!test || /^(let_|declaration|comment)/.test(test.type)) return undefined;
  // These are already negated by the mutators above.
  if (isNegation(test) || /^([=!]==?|is|is not|in|not in)$/.test(operatorOf(test)?.type ?? "")) return undefined;
  return { node: test, to: language === "python" ? `not (${test.text})` : `!(${test.text})` };
}

function dropStatement(node: Node, language: Language): Replacement | undefined {
  if (node.type !== "expression_statement" || /^(super|this)\(/.test(node.text)) return undefined;
  const inBlock = /^(block|statement_block|statement_list|compound_statement)$/.test(node.parent?.type ?? "");
  const effect = /^(call|method_invocation|assignment_expression|augmented_assignment|update_expression)/;
  if (!inBlock || !effect.test(node.firstNamedChild?.type ?? "")) return undefined;
  return { node, to: language === "python" ? "pass" : "" };
}

/** Drops an anchor, a repeat or a flag of a regular expression's literal. */
function alterRegex(node: Node): Replacement[] {
  const { type, text } = node;
  if (type !== "regex_pattern" && type !== "regex_flags") return [];
  // Escapes and classes are matched too, so that the marks inside them are passed over.
  const marks = type === "regex_flags" ? /([gi])/g : /\\.|\[(?:\\.|[^\]\\])*\]|([$^]|[+*](?!\?))/g;
  return [...text.matchAll(marks)].flatMap(({ 1: mark, index }) => {
    const to = text.slice(0, index) + (mark === "*" ? "+" : "") + text.slice(index + 1);
    return mark && (to !== "" || type === "regex_flags") ? { node, to } : [];
  });
}

function isNegation(node: Node): boolean {
  return node.type === "not_operator" || (node.type === "unary_expression" && node.firstChild?.type === "!");
}

function operatorOf(node: Node): Node | null {
  return node.childForFieldName("operator") ?? node.childForFieldName("operators");
}

function swapped(node: Node, pairs: ReadonlyMap<string, string>): Replacement | undefined {
  const to = pairs.get(node.text);
  return to ? { node, to } : undefined;
}

function bothWays(...pairs: [string, string][]): [string, string][] {
  return pairs.flatMap(([a, b]): [string, string][] => [
    [a, b],
    [b, a],
  ]);
}

function quote(code: string): string {
  const line = code.trim().replace(/\s+/g, " ");
  return `\`${line.length > 60 ? `${line.slice(0, 57)}...` : line}\``;
}
