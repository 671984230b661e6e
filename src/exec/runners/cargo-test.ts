import type { Node } from "web-tree-sitter";
import { loadSyntax } from "../../syntax/parser.js";
import { hookCommand } from "./hooks.js";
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
  const spansIn = (text: string): Span[] => syntax.withTree(file.path, text, testSpans) ?? [];
  const innerSpansIn = (text: string): Span[] => syntax.withTree(file.path, text, innerTestSpans) ?? [];
  // Those of an inner module have no one place to be put back in, so they go only where the scenario has none.
  const reply = innerSpansIn(file.solved).length > 0 ? file.reply : without(innerSpansIn(file.reply), file.reply);
  const wanted = spansIn(file.solved).map(({ start, end }) => file.solved.slice(start, end));
  const written = spansIn(reply);
  const isUnchanged = written.map(({ start, end }) => reply.slice(start, end)).join() === wanted.join();
  if (isUnchanged) return withoutNewExamples(reply, file);
  const code = without(written, reply);
  return `${[withoutNewExamples(code, file).trimEnd(), ...wanted].join("\n\n")}\n`;
}

function without(spans: Span[], text: string): string {
  return spans.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

interface Span {
  start: number;
  end: number;
}

/** Each test item at the top level, with its attributes and comments, which are nodes of their own in front of it. */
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

/** The test items inside modules that are no tests themselves, in the order of the text. */
function innerTestSpans(parent: Node): Span[] {
  const testEnds = testSpans(parent).map(({ end }) => end);
  return parent.namedChildren.flatMap((node) => {
    const body = node?.type === "mod_item" && !testEnds.includes(node.endIndex) && node.childForFieldName("body");
    return body ? [...testSpans(body), ...innerTestSpans(body)].sort((a, b) => a.start - b.start) : [];
  });
}

/** An example that is marked as text is not run. */
function withoutNewExamples(text: string, { start, solved }: SourceFile): string {
  return text.replace(DOC_EXAMPLE, (example, comment: string, rest: string) =>
    start.includes(example) || solved.includes(example) ? example : `${comment}\`\`\`text\n${rest}`,
  );
}
