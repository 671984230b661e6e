import type { Node } from "web-tree-sitter";
import { enclosing, FUNCTION, nodesOfType, partsOf, stringIn } from "./nodes.js";

/** One place where a name gets a meaning, in JavaScript or in Python. */
export interface Binding {
  name: string;
  scope: Node;
  /** The expression that it is set to, or is a part of. */
  value?: Node | null;
  /** The module that it is imported from. */
  module?: string;
}

const SCOPE = new RegExp(`${FUNCTION.source}|^(statement_block|catch_clause|for_in_statement|program|module)$`);

/** By the type of a node, the field that holds its new names and the field that holds their value. */
const DECLARATIONS: Record<string, [names: string, value?: string]> = {
  variable_declarator: ["name", "value"],
  assignment: ["left", "right"],
  for_in_statement: ["left", "right"],
  for_statement: ["left", "right"],
  function_declaration: ["name"],
  generator_function_declaration: ["name"],
  function_definition: ["name"],
  class_declaration: ["name"],
  class_definition: ["name"],
  catch_clause: ["parameter"],
  arrow_function: ["parameter"],
};
const PARAMETERS = ["formal_parameters", "parameters", "lambda_parameters"];

export function bindingsIn(root: Node): Binding[] {
  const declared = nodesOfType(root, Object.keys(DECLARATIONS)).flatMap((node) => {
    const [names = "", value] = DECLARATIONS[node.type] ?? [];
    const pattern = node.childForFieldName(names);
    if (!pattern) return [];
    const scope = enclosing(names === "name" ? node : pattern, SCOPE) ?? root;
    return namesIn(pattern).map((name) => ({ name, scope, value: value ? node.childForFieldName(value) : null }));
  });
  const parameters = nodesOfType(root, PARAMETERS).flatMap((list) =>
    namesIn(list).map((name) => ({ name, scope: list.parent ?? root })),
  );
  const imported = nodesOfType(root, ["import_statement", "import_from_statement"]).flatMap((node) =>
    importsOf(node).map((each) => ({ ...each, scope: enclosing(node, SCOPE) ?? root })),
  );
  const bindings = [...declared, ...parameters, ...imported];
  const assigned = nodesOfType(root, ["assignment_expression"]).flatMap((node) => {
    const left = node.childForFieldName("left");
    const [binding] = left?.type === "identifier" ? bindingsOf(left, bindings) : [];
    return binding ? { ...binding, value: node.childForFieldName("right") } : [];
  });
  return [...bindings, ...assigned];
}

/** Those of the nearest scope that has the name. */
export function bindingsOf(identifier: Node, bindings: Binding[]): Binding[] {
  const { text } = identifier;
  const named = bindings.filter(({ name }) => name === text);
  for (let scope = enclosing(identifier, SCOPE); scope; scope = enclosing(scope, SCOPE)) {
    const { id } = scope;
    const found = named.filter((binding) => binding.scope.id === id);
    if (found.length > 0) return found;
  }
  return [];
}

/** The names that a pattern or a list of imports brings in. A default value, a type and `a.b` bring in none. */
function namesIn(pattern: Node): string[] {
  if (/^(identifier|type_identifier|shorthand_property_identifier_pattern)$/.test(pattern.type)) return [pattern.text];
  if (/^(attribute|subscript|member_expression|type|type_annotation)$/.test(pattern.type)) return [];
  const [own] = ["alias", "pattern", "left", "name"].flatMap((field) => pattern.childForFieldName(field) ?? []);
  return own ? namesIn(own) : partsOf(pattern).flatMap(namesIn);
}

function importsOf(statement: Node): { name: string; module?: string }[] {
  const source = stringIn(statement.childForFieldName("source"));
  if (source !== undefined) return namesIn(statement).map((name) => ({ name, module: source }));
  const from = statement.childForFieldName("module_name")?.text;
  return statement.childrenForFieldName("name").flatMap((imported) => {
    const [name] = imported ? namesIn(imported) : [];
    return name ? { name, module: from ?? imported?.text.split(/\s/)[0] } : [];
  });
}
