import type { Node } from "web-tree-sitter";
import type { Syntax } from "../../../syntax/parser.js";

/** The runner defines it, and throws from it when a call has taken too many steps. */
const STEP = "patchbenchStep()";

const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
const FUNCTIONS = ["function_declaration", "function_expression", "arrow_function", "method_definition"];

/**
 * The same JavaScript, with a step counted at each call and each turn of a loop. An endless mutant is then stopped by
 * a count, where a clock would make its score depend on the machine's load.
 */
export function countSteps(source: string, syntax: Syntax): string {
  const found = syntax.withTree("function.js", source, (root) =>
    root.descendantsOfType([...LOOPS, ...FUNCTIONS]).flatMap((node) => {
      const body = node?.childForFieldName("body");
      return node && body ? insertions(node, body) : [];
    }),
  );
  // From the end, so that the offsets hold. Where two bodies end together, the inner one is closed first.
  return (found ?? [])
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, code]) => text.slice(0, at) + code + text.slice(at), source);
}

function insertions(node: Node, { type, startIndex, endIndex }: Node): [number, string][] {
  if (type === "statement_block") return [[startIndex + 1, `${STEP};`]];
  const [open, close] = LOOPS.includes(node.type) ? ([`{${STEP};`, "}"] as const) : ([`(${STEP},`, ")"] as const);
  return [
    [startIndex, open],
    [endIndex, close],
  ];
}
