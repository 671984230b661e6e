import { type Expression, type Property, parseExpressionAt, type SpreadElement, tokenizer, tokTypes } from "acorn";

const OPTIONS = { ecmaVersion: "latest" } as const;

const NUMBER_CONSTANTS = [
  "NaN",
  "POSITIVE_INFINITY",
  "NEGATIVE_INFINITY",
  "MAX_SAFE_INTEGER",
  "MIN_SAFE_INTEGER",
  "MAX_VALUE",
  "MIN_VALUE",
  "EPSILON",
] as const;

const CONSTANTS = new Map<string, unknown>([
  ...Object.entries({ undefined, NaN: Number.NaN, Infinity, None: null, True: true, False: false }),
  ...NUMBER_CONSTANTS.map((name) => [`Number.${name}`, Number[name]] as const),
]);

/**
 * Parses the JavaScript array with which the text starts, and ignores what follows it. Nothing is evaluated: a call,
 * an operation or a variable throws, as a syntax error does.
 */
export function readArray(text: string): { value: unknown; length: number } {
  const source = text.slice(0, endOfArray(text));
  return { value: literalOf(parseExpressionAt(source, 0, OPTIONS), source), length: source.length };
}

/** The parser alone would read on, and take a closing fence for a template. */
function endOfArray(text: string): number {
  let depth = 0;
  for (const { type, end } of tokenizer(text, OPTIONS)) {
    if (type === tokTypes.bracketL) depth += 1;
    if (type === tokTypes.bracketR) depth -= 1;
    if (depth === 0) return end;
  }
  throw new SyntaxError("The array is never closed");
}

function literalOf(node: Expression | SpreadElement, source: string): unknown {
  if (node.type === "Literal" && !node.regex) return node.value;
  if (node.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node.type === "ArrayExpression") return node.elements.map((item) => (item ? literalOf(item, source) : undefined));
  if (node.type === "ObjectExpression") return Object.fromEntries(node.properties.map((each) => entryOf(each, source)));
  if (node.type === "UnaryExpression" && (node.operator === "-" || node.operator === "+")) {
    const value = literalOf(node.argument, source);
    if (typeof value === "number" || typeof value === "bigint") return node.operator === "-" ? -value : value;
  }
  const text = source.slice(node.start, node.end);
  if (node.type === "Identifier" && text.endsWith("Error")) return text;
  if (CONSTANTS.has(text)) return CONSTANTS.get(text);
  throw notData(text);
}

function entryOf(node: Property | SpreadElement, source: string): [string, unknown] {
  if (node.type !== "Property" || node.computed) throw notData(source.slice(node.start, node.end));
  const key = node.key.type === "Identifier" ? node.key.name : String(literalOf(node.key, source));
  return [key, literalOf(node.value, source)];
}

function notData(code: string): SyntaxError {
  return new SyntaxError(`${code.slice(0, 60).toWellFormed()} is code, and a table is never evaluated`);
}
