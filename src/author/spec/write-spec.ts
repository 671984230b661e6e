import { plainText } from "../../base/plain-text.js";
import type { Blobs } from "../../schema/blobs.js";
import { treeText } from "../../schema/tree.js";
import { loadSyntax } from "../../syntax/parser.js";
import { pick } from "../draft.js";
import { isTestFile } from "../file-roles.js";
import type { TestedChange } from "../from-commit.js";
import { squeeze } from "../leaks.js";
import { wordsIn } from "../unknown-names.js";
import { askForSpec, type SpecModel } from "./model-spec.js";
import { changedSignatures, type Signature } from "./signatures.js";
import { addedLines, withoutSolutionLines } from "./solution-lines.js";
import { titlesToPass } from "./titles.js";

/** Lines such as `Signed-off-by: ...`, which say nothing of the change and name people. */
const TRAILER = /^([\w-]+-by|Change-Id|Cc): .*\n?/gim;
const MOST_TITLES = 40;
const LONGEST_TITLE = 300;

/**
 * The spec of a change: its description, the files to create, the new and changed signatures, and the titles of the
 * tests that must turn green. Apart from signatures, it holds no line that the change adds to the code.
 */
export async function writeSpec(change: TestedChange, blobs: Blobs, model?: SpecModel): Promise<string> {
  const isTarget = (path: string): boolean => change.targets.includes(path);
  const before = treeText(pick(change.files, isTarget), blobs);
  const after = Object.entries(treeText(pick(change.reference, isTarget), blobs));
  const syntax = await loadSyntax(change.targets);
  const tests = treeText({ ...pick(change.tests, isTestFile), ...change.inlineTests }, blobs);
  const tested = wordsIn(Object.values(tests).join("\n"));
  const signatures = after.map(([path, text]) => {
    const changed = changedSignatures(path, before[path] ?? "", text, syntax);
    return { path, shown: changed.filter((signature) => isNeeded(signature, tested)) };
  });

  const given = squeeze(signatures.flatMap(({ shown }) => shown.map(({ text }) => text)).join(""));
  const solution = after.flatMap(([path, text]) => addedLines(before[path] ?? "", text));
  const secret = solution.filter((line) => !given.includes(line));
  const message = change.span.messages
    .map((each) => `# ${each.replace(/\r/g, "").replace(TRAILER, "").trim()}`)
    .join("\n\n");
  const description = model
    ? `${await askForSpec(model, message, change, blobs)}\n\nThe text above is model-written, by ${model.name}.`
    : message;
  const created = change.targets.filter((path) => !change.files[path]);
  const sections = [
    withoutSolutionLines(description, secret),
    section("Files to create", created.map((path) => `- \`${path}\``).join("\n")),
    section("New and changed signatures", signatures.flatMap(describeSignatures).join("\n\n")),
    section("Tests that must pass", withoutSolutionLines(listTitles(await titlesToPass(change, blobs)), secret)),
  ];
  // A test's title may hold any character that it tests, even a NUL.
  return plainText(`${sections.filter((text) => text !== "").join("\n\n")}\n`);
}

/** A private name is part of the task too where the tests call it. Rust's own test functions are not. */
function isNeeded({ name, text, isPublic }: Signature, tested: Set<string>): boolean {
  if (/#\[(cfg\(test\)|(\w+::)?test)/.test(text) || name.startsWith("tests.")) return false;
  return isPublic || tested.has(name.replace(/.*\./, ""));
}

/** Code is indented, not fenced: a fence in a spec makes Aider ask the model for a longer one. */
function describeSignatures({ path, shown }: { path: string; shown: Signature[] }): string[] {
  return shown.map(({ name, text }) => `\`${name}\` in \`${path}\`:\n\n${text.replace(/^/gm, "    ")}`);
}

function listTitles(titles: string[]): string {
  const lines = titles.slice(0, MOST_TITLES).map((title) => `- ${title.replace(/\s+/g, " ").slice(0, LONGEST_TITLE)}`);
  if (titles.length > MOST_TITLES) lines.push(`- and ${titles.length - MOST_TITLES} more`);
  return lines.join("\n").toWellFormed();
}

function section(title: string, text: string): string {
  return text === "" ? "" : `# ${title}\n\n${text}`;
}
