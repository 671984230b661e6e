import { childrenOf, type SyntaxNode } from "./node.js";

export type DefinitionKind = "function" | "class" | "type" | "variable";

/** What one node defines. */
export interface Declaration {
  kind: DefinitionKind;
  name: string;
  /** Tells apart the definitions that share a name: overloads, accessors, a type and its `impl`. */
  signature: string;
  /** The node that holds its members. */
  body?: SyntaxNode | undefined;
}

const words = (text: string) => new Set(text.split(" "));
const FUNCTIONS = words(
  "function_declaration generator_function_declaration function_signature method_definition method_signature " +
    "abstract_method_signature function_definition method_declaration constructor_declaration function_item " +
    "function_signature_item compact_constructor_declaration",
);
const CLASSES = words(
  "class_declaration abstract_class_declaration class_definition class_specifier struct_specifier impl_item " +
    "trait_item mod_item namespace_definition internal_module record_declaration interface_declaration",
);
const TYPES = words(
  "type_alias_declaration enum_declaration struct_item enum_item union_item type_item enum_specifier " +
    "alias_declaration type_definition macro_definition annotation_type_declaration type_spec type_alias",
);
const VARIABLES = words(
  "field_definition public_field_definition property_signature field_declaration constant_declaration const_item " +
    "static_item declaration variable_declarator const_spec var_spec preproc_def preproc_function_def",
);
/** Nodes that define whatever their first defining child does. */
const WRAPPERS = words(
  "export_statement decorated_definition template_declaration ambient_declaration expression_statement " +
    "lexical_declaration variable_declaration local_variable_declaration type_declaration const_declaration " +
    "var_declaration var_spec_list",
);
const FUNCTION_VALUES = words("arrow_function function_expression generator_function lambda");

export function declarationOf(node: SyntaxNode): Declaration | undefined {
  const { type } = node;
  if (WRAPPERS.has(type)) {
    for (const child of childrenOf(node)) {
      const inner = declarationOf(child);
      if (inner) return inner;
    }
    if (/^export\s+default\b/.test(node.text)) return { kind: "variable", name: "default", signature: "" };
    return undefined;
  }
  if (type === "assignment" || type === "assignment_expression") {
    return variable(node.childForFieldName("left")?.text, node.childForFieldName("right"));
  }
  if (VARIABLES.has(type)) {
    const parameters = parametersOf(node);
    const name = nameOf(node);
    if (name && parameters) return { kind: "function", name, signature: `${parameters};` };
    return variable(name, node.childForFieldName("value"));
  }
  const name = FUNCTIONS.has(type) || CLASSES.has(type) || TYPES.has(type) ? nameOf(node) : undefined;
  if (!name) return undefined;
  if (TYPES.has(type)) return { kind: "type", name, signature: type };
  if (CLASSES.has(type)) {
    const signature = `${type} ${node.childForFieldName("trait")?.text ?? ""}`;
    return { kind: "class", name, signature, body: node.childForFieldName("body") ?? undefined };
  }
  const receiver = /(\w+)(?:\[.*\])?\s*\)$/.exec(node.childForFieldName("receiver")?.text ?? "")?.[1];
  return { kind: "function", name: receiver ? `${receiver}.${name}` : name, signature: parametersOf(node) };
}

function variable(name: string | undefined, value: SyntaxNode | null): Declaration | undefined {
  if (!name) return undefined;
  return { kind: value && FUNCTION_VALUES.has(value.type) ? "function" : "variable", name, signature: "" };
}

function nameOf(node: SyntaxNode): string | undefined {
  if (node.type === "impl_item") return node.childForFieldName("type")?.text.replace(/<.*/s, "");
  const named = node.childForFieldName("name") ?? node.childForFieldName("property");
  if (named) return named.text;
  const inner = declarators(node).at(-1);
  if (!inner) return undefined;
  return (inner.type === "variable_declarator" ? nameOf(inner) : inner.text)?.replaceAll("::", ".");
}

function parametersOf(node: SyntaxNode): string {
  const lists = [node, ...declarators(node)].map((part) => part.childForFieldName("parameters"));
  return lists.find((list) => list !== null)?.text.replace(/\s+/g, "") ?? "";
}

/** C++ and Java nest a name inside declarators. Outermost first. */
function declarators(node: SyntaxNode): SyntaxNode[] {
  const chain: SyntaxNode[] = [];
  let inner = node.childForFieldName("declarator");
  while (inner) {
    chain.push(inner);
    inner =
      inner.type === "reference_declarator" ? (childrenOf(inner)[0] ?? null) : inner.childForFieldName("declarator");
  }
  return chain;
}
