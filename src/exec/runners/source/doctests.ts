import type { Node } from "web-tree-sitter";
import { loadSyntax } from "../../../syntax/parser.js";
import type { SourceFile, Surroundings } from "../test-runner.js";

/** The docstring of a module, a class or a function. Where there is none, its text is "" and it marks the place. */
interface Docstring {
  start: number;
  text: string;
  /** What parts a docstring at this place from the statement after it. */
  separator: string;
}

const RUNS_DOCTESTS = /--doctest-modules|-m doctest\b|\b(DocTestSuite|testmod)\(/;

/** Where the examples in docstrings are run as tests, the scenario's are put back, and others are not run. */
export async function restoreDoctests(file: SourceFile, { settings, tests }: Surroundings): Promise<string> {
  const hasExamples = file.path.endsWith(".py") && `${file.reply}${file.solved}`.includes(">>> ");
  if (!hasExamples || !RUNS_DOCTESTS.test(settings() + tests())) return file.reply;
  const syntax = await loadSyntax([file.path]);
  const docstringsOf = (text: string): Map<string, Docstring> =>
    new Map(syntax.withTree(file.path, text, (root) => docstringsIn(root, "", text)));
  const wanted = docstringsOf(file.solved);
  let text = file.reply;
  for (const [name, own] of [...docstringsOf(file.reply)].sort(([, a], [, b]) => b.start - a.start)) {
    const scenarios = wanted.get(name)?.text ?? "";
    if (examplesOf(scenarios) === examplesOf(own.text)) continue;
    const restored = examplesOf(scenarios) ? scenarios : skipExamples(own.text);
    text =
      text.slice(0, own.start) + restored + (own.text ? "" : own.separator) + text.slice(own.start + own.text.length);
  }
  return text;
}

/** By the dotted name of what each belongs to. */
function docstringsIn(body: Node, name: string, source: string): [string, Docstring][] {
  const statements = body.namedChildren.filter((node) => node !== null).filter((node) => node.type !== "comment");
  const [first] = statements;
  if (!first) return [];
  const isDocstring = first.type === "expression_statement" && first.firstNamedChild?.type === "string";
  const lead = source.slice(source.lastIndexOf("\n", first.startIndex) + 1, first.startIndex);
  const separator = lead.trim() === "" ? `\n${lead}` : "; ";
  const inner = statements.flatMap((statement) => {
    const definition = statement.childForFieldName("definition") ?? statement;
    const ownName = definition.childForFieldName("name");
    const ownBody = definition.childForFieldName("body");
    return ownName && ownBody ? docstringsIn(ownBody, `${name}.${ownName.text}`, source) : [];
  });
  return [[name, { start: first.startIndex, text: isDocstring ? first.text : "", separator }], ...inner];
}

function examplesOf(docstring: string): string {
  return />>> .*/s.exec(docstring.replaceAll("\r\n", "\n"))?.[0] ?? "";
}

function skipExamples(docstring: string): string {
  // With triple quotes on the line, a comment at its end would fall outside the docstring.
  return docstring.replace(/^[ \t]*>>> \S(?:(?!"""|''')[^\r\n\\])*(?=\r?$)/gm, "$&  # doctest: +SKIP");
}
