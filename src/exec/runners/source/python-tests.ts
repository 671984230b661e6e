import type { Node } from "web-tree-sitter";
import { loadSyntax } from "../../../syntax/parser.js";
import type { SourceFile, Surroundings } from "../test-runner.js";
import { type Edit, replacing, withEdits } from "./edits.js";
import { enclosing, nodesOfType } from "./nodes.js";

/** The names by which unittest and pytest find tests and hooks in a module. */
const FOUND_BY_NAME =
  /^(test|Test|pytest_|pytestmark$|load_tests$|(set_?up|tear_?down)_?([mM]odule|function)$|(setUp|tearDown)Module$)/;
const MAY_DEFINE_TESTS = /\b(def|class) +[tT]est|unittest|pytest|TestCase|load_tests|def (set_?up|tear_?down)/i;
const STAR_IMPORT = /^\s*from\s+\S+\s+import\s+\*/m;

/** Something at the top level of a module that a runner would take for a test or a hook. */
interface Found extends Edit {
  name: string;
  isSurelyTest: boolean;
}

/**
 * Keeps the tests and hooks that a reply has added to a Python source file from the runner, which would find them in a
 * test that has `import *`. They are only left out of `__all__`, since a function named `test_port` may be real code.
 * A `TestCase` that the scenario has there, both at the start and in the reference, is put back as the reference has it.
 */
export async function restorePythonTests(file: SourceFile, { settings, tests, texts }: Surroundings): Promise<string> {
  if (!file.path.endsWith(".py") || !MAY_DEFINE_TESTS.test(file.reply)) return file.reply;
  if (!STAR_IMPORT.test(tests()) && !settings().includes("python_files")) return file.reply;

  const syntax = await loadSyntax([file.path]);
  const foundIn = (text: string): Found[] => syntax.withTree(file.path, text, findTests) ?? [];
  const others = texts().filter(({ path }) => path !== file.path && path.endsWith(".py"));
  const isUsed = (name: string): boolean =>
    others.some(({ path, text }) => text.includes(name) && syntax.withTree(path, text, (root) => uses(root, name)));
  const atStart = new Set(foundIn(file.start).map(({ name }) => name));
  const wanted = foundIn(file.solved).filter(({ name }) => atStart.has(name));
  const written = foundIn(file.reply);
  const edits: Edit[] = [];
  const hidden: string[] = [];
  for (const found of written.filter(({ name }) => !isUsed(name))) {
    const own = wanted.find(({ name }) => name === found.name);
    if (!own) hidden.push(found.name);
    else if (own.isSurelyTest && found.isSurelyTest) edits.push({ ...found, text: own.text });
  }
  const text = withEdits(file.reply, edits);
  if (hidden.length === 0) return text;

  const exported = 'globals().get("__all__", [name for name in globals() if name[0] != "_"])';
  const lines = [text, "", `__all__ = [name for name in ${exported} if name not in ${JSON.stringify(hidden)}]`];
  // pytest passes over a module whose `__test__` is false, and doctest needs it to be a dictionary.
  if (hidden.length === written.length) lines.push("__test__ = {}");
  return `${lines.join("\n")}\n`;
}

function findTests(root: Node): Found[] {
  return nodesOfType(root, ["class_definition", "function_definition", "assignment"]).flatMap((node) => {
    const name = (node.childForFieldName("name") ?? node.childForFieldName("left"))?.text ?? "";
    if (enclosing(node, /^(class|function)_definition$/)) return [];
    const isNamedSo = node.type === "assignment" ? name === "pytestmark" : FOUND_BY_NAME.test(name);
    if (!isNamedSo && !isTestCase(node) && !isFixture(node)) return [];
    const bases = node.childForFieldName("superclasses")?.text ?? "";
    const isSurelyTest = node.startPosition.column === 0 && /\bTestCase\b/.test(bases) && /\bdef test/.test(node.text);
    return { ...replacing(node, node.text), name, isSurelyTest };
  });
}

/** To define something of the same name is no use of it, and neither is a word in a comment. */
function uses(root: Node, name: string): boolean {
  return nodesOfType(root, ["identifier", "string_content"]).some(
    (node) => node.text === name && !/_definition$/.test(node.parent?.type ?? ""),
  );
}

/** Its base class may have any name, so a method of a test is enough. */
function isTestCase(node: Node): boolean {
  const bases = node.childForFieldName("superclasses");
  return bases !== null && (bases.text.includes("TestCase") || /\bdef (test|runTest)/.test(node.text));
}

function isFixture(node: Node): boolean {
  return node.parent?.type === "decorated_definition" && /^\s*@(\w+\.)?fixture\b/m.test(node.parent.text);
}
