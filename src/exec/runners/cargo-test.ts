import type { Node } from "web-tree-sitter";
import { loadSyntax } from "../../syntax/parser.js";
import { hookCommand } from "./hooks.js";
import { type Edit, withEdits } from "./source/edits.js";
import type { SourceFile, TestRunner } from "./test-runner.js";

const MACHINE = process.arch === "arm64" ? "AARCH64" : "X86_64";
const SYSTEMS = ["UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL", "APPLE_DARWIN"];
const TEST_ATTRIBUTE = /^#\[\s*(cfg\(\s*(test\s*|all\(([^()]*,)?\s*test\s*[,)].*)\)|(\w+::)?test\b.*)\s*\]$/s;
const DOC_EXAMPLE = /^([ \t]*\/\/[/!][ \t]*)```.*\r?\n((?:[ \t]*\/\/[/!].*\r?\n)*?[ \t]*\/\/[/!][ \t]*```)/gm;

export const cargoTest: TestRunner = {
  name: "cargo test",
  command: /(?<![\w.-])cargo(?= (\+\S+ )?test\b)/,
  hook: {
    variables: SYSTEMS.map((system) => `CARGO_TARGET_${MACHINE}_${system}_RUNNER`),
    value: hookCommand("cargo-test.cjs"),
    programs: [],
  },
  testFiles: /(^|\/)tests(\/.*)?\.rs$/,
  configFiles: /(^|\/)(\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/,
  sections: { "Cargo.toml": [["test"], ["package", "autotests"], ["lib", "test"], ["lib", "harness"]] },
  restoreInlineTests: async (file) => (file.path.endsWith(".rs") ? restoreTestItems(file) : file.reply),
  narrow(words, testFiles) {
    const targets = testFiles.map((path) => /^tests\/([\w-]+)(\/main)?\.rs$/.exec(path)?.[1]);
    if (targets.includes(undefined)) return undefined;
    const end = words.includes("--") ? words.indexOf("--") : words.length;
    return words.toSpliced(end, 0, ...targets.map((target) => `--test ${target}`));
  },
};

/** Rust keeps unit tests in the source file, as `#[cfg(test)]` and `#[test]` items and as examples in comments. */
async function restoreTestItems(file: SourceFile): Promise<string> {
  const syntax = await loadSyntax([file.path]);
  const modulesOf = (text: string): Module[] => syntax.withTree(file.path, text, (root) => modulesIn(root, "")) ?? [];
  const textsOf = (spans: Span[], text: string): string[] => spans.map(({ start, end }) => text.slice(start, end));
  const solved = modulesOf(file.solved);
  const edits = modulesOf(file.reply).flatMap(({ name, tests, end }): Edit[] => {
    const wanted = textsOf(solved.find((module) => module.name === name)?.tests ?? [], file.solved);
    if (textsOf(tests, file.reply).join() === wanted.join()) return [];
    const added = { start: end, end, text: wanted.map((item) => `\n${item}\n`).join("") };
    return [...tests.map((span) => ({ ...span, text: "" })), added];
  });
  return withoutNewExamples(withEdits(file.reply, edits), file);
}

/** The file itself, or a module in it that is no test. */
interface Module {
  name: string;
  tests: Span[];
  /** Where an item can be added. */
  end: number;
}

interface Span {
  start: number;
  end: number;
}

/** Each test item of one module, with its attributes and comments, which are nodes of their own in front of it. */
function testSpans(root: Node): Span[] {
  const spans: Span[] = [];
  let lead: Node[] = [];
  for (const node of root.namedChildren) {
    if (!node) continue;
    if (node.type === "attribute_item" || (node.type === "line_comment" && node.text.startsWith("///"))) {
      lead.push(node);
    } else if (!node.type.endsWith("comment")) {
      const isTest = lead.some((attribute) => TEST_ATTRIBUTE.test(attribute.text));
      if (isTest) spans.push({ start: (lead[0] ?? node).startIndex, end: node.endIndex });
      lead = [];
    }
  }
  return spans;
}

function modulesIn(body: Node, name: string): Module[] {
  const tests = testSpans(body);
  const inner = body.namedChildren.flatMap((node) => {
    const isCode = node?.type === "mod_item" && !tests.some(({ end }) => end === node.endIndex);
    const innerBody = isCode && node.childForFieldName("body");
    return innerBody ? modulesIn(innerBody, `${name}::${node.childForFieldName("name")?.text}`) : [];
  });
  return [{ name, tests, end: name === "" ? body.endIndex : body.endIndex - 1 }, ...inner];
}

/** An example that is marked as text is not run. */
function withoutNewExamples(text: string, { start, solved }: SourceFile): string {
  return text.replace(DOC_EXAMPLE, (example, comment: string, rest: string) =>
    start.includes(example) || solved.includes(example) ? example : `${comment}\`\`\`text\n${rest}`,
  );
}
