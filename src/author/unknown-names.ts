import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Blobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { type Tree, treeText } from "../schema/tree.js";
import { loadSyntax, type Syntax } from "../syntax/parser.js";
import { promptText } from "./rules.js";

/** How a name stands in code. */
type Role = "field" | "key" | "parameter" | "local" | "member" | "variable";
type Names = Record<Role, Set<string>>;

/** Members of JavaScript's own objects, such as `length` and `message`, which a test may use for its own ends. */
const BUILT_IN = [[], "", new Error(), new Map(), Promise.prototype, /./, { value: 0, done: 0 }].map(Object);

/**
 * Finds names that the reference makes up and the hidden tests rely on, but that no model could know: neither the
 * prompt nor the starting files hold them. If a test calls `total(cart, { rounded: true })`, the reference defines
 * `total` and reads `rounded`, so both words must be given.
 */
export async function unknownNameProblems(scenario: Scenario, blobs: Blobs): Promise<string[]> {
  // Aider's benchmark is taken as it is published: its second try is there to show the model what the tests call.
  if (scenario.tags.includes("polyglot")) return [];
  const syntax = await loadSyntax([...Object.keys(scenario.reference), ...Object.keys(scenario.tests)]);
  const solution = namesIn(scenario.reference, syntax, blobs);
  const tests = namesIn(scenario.tests, syntax, blobs);
  const defined = new Set([...definedBy(scenario.reference, syntax, blobs), ...solution.field, ...solution.key]);
  const received = new Set([...defined, ...solution.parameter, ...solution.member]);
  const isTestsOwn = (name: string): boolean => tests.local.has(name) || tests.parameter.has(name);
  const shared = [
    ...[...tests.variable].filter((name) => defined.has(name) && !isTestsOwn(name)),
    ...[...tests.member].filter((name) => defined.has(name) && !isBuiltIn(name)),
    ...[...tests.key].filter((name) => received.has(name) && !isBuiltIn(name)),
  ];
  if (shared.length === 0) return [];

  const start = wordsIn(Object.entries(treeText(scenario.files, blobs)).join("\n"));
  return scenario.prompts.flatMap((prompt) => {
    const given = wordsIn([promptText(prompt, blobs), ...prompt.steps.flatMap((step) => step.edit)].join("\n"));
    const unknown = [...new Set(shared)].filter((name) => !start.has(name) && !given.has(name));
    if (unknown.length === 0) return [];
    return `the hidden tests use ${unknown.join(", ")}, which neither the prompt ${prompt.name} nor the starting files give. Add that to the spec.`;
  });
}

function isBuiltIn(name: string): boolean {
  return BUILT_IN.some((object) => name in object);
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+/gu));
}

/** Definitions, and Python's modules, which are imported by the name of their file. */
function definedBy(files: Tree, syntax: Syntax, blobs: Blobs): string[] {
  return Object.entries(treeText(files, blobs)).flatMap(([path, text]) => {
    const definitions = (syntax.definitions(path, text) ?? []).map(({ name }) => name.replace(/.*\./s, ""));
    return path.endsWith(".py") ? [posix.basename(path, ".py"), ...definitions] : definitions;
  });
}

function namesIn(files: Tree, syntax: Syntax, blobs: Blobs): Names {
  const names: Names = {
    field: new Set(),
    key: new Set(),
    parameter: new Set(),
    local: new Set(),
    member: new Set(),
    variable: new Set(),
  };
  for (const [path, text] of Object.entries(treeText(files, blobs))) {
    syntax.withTree(path, text, (root) => {
      const waiting = [root];
      for (const parent of waiting) {
        for (const child of parent.namedChildren) {
          if (child?.childCount === 0 && child.type.includes("identifier"))
            names[roleOf(child, parent)].add(child.text);
          else if (child) waiting.push(child);
        }
      }
    });
  }
  return names;
}

function roleOf(node: Node, parent: Node): Role {
  const isAt = (...fields: string[]): boolean => fields.some((field) => parent.childForFieldName(field)?.equals(node));
  if (node.type === "shorthand_property_identifier") return "key";
  if (node.type === "shorthand_property_identifier_pattern") return "member";
  if (/^(pair|keyword_argument)$/.test(parent.type) && isAt("key", "name")) return "key";
  if (
    /^(field_declaration|enum_variant|enum_assignment|enum_body|const_spec|type_spec)$/.test(parent.type) &&
    !isAt("type")
  ) {
    return "field";
  }
  if (/parameter/.test(parent.type) && !isAt("value", "type")) return "parameter";
  if (isAt("property", "attribute", "field")) {
    return parent.parent?.childForFieldName("left")?.equals(parent) && /^assignment/.test(parent.parent.type)
      ? "field"
      : "member";
  }
  const declares = /declarator|declaration|definition|_item$|^assignment$|^for_/.test(parent.type);
  const isShortDeclaration = parent.parent?.childForFieldName("left")?.equals(parent) && /list/.test(parent.type);
  return (declares && isAt("name", "left", "pattern")) || isShortDeclaration ? "local" : "variable";
}
