import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { UserError } from "../base/errors.js";
import type { Executor } from "../exec/executor.js";
import { isLockFile } from "../exec/setup/manifests.js";
import type { Tree } from "../schema/tree.js";
import { type Draft, pick } from "./draft.js";
import { isProse, isTestFile } from "./file-roles.js";
import { settleTests, type TestOptions } from "./test-options.js";
import { readCommit, type Span } from "./user-repo.js";

/** Lines such as `Signed-off-by: ...`, which say nothing of the change and name people. */
const TRAILER = /^([\w-]+-by|Change-Id|Cc): .*\n?/gim;

/** The start is the files before the change. Its tests are hidden, and the rest of it is the reference. */
export async function draftFromCommit(
  repo: string,
  span: Span,
  options: TestOptions & { test: string },
  executor: Executor,
  warn: (message: string) => void,
): Promise<Draft> {
  const { blobs } = executor;
  const before = await readCommit(repo, span.before, blobs, () => {});
  const after = await readCommit(repo, span.after, blobs, warn);
  const changed = pick(after, (path) => before[path]?.blob !== after[path]?.blob);
  // No model can write a lock file, a link or a picture, so those come with the tests.
  const writable = (path: string, { blob, mode }: Tree[string]): boolean =>
    !isTestFile(path) && !isLockFile(path) && mode !== "symlink" && isUtf8(blobs.get(blob));
  const reference = Object.fromEntries(Object.entries(changed).filter(([path, entry]) => writable(path, entry)));
  const tests = pick(changed, (path) => !reference[path]);
  if (Object.keys(reference).length === 0) {
    throw new UserError("This change adds or alters nothing but tests, so there is nothing for a model to do.");
  }
  if (!Object.keys(tests).some(isTestFile)) warn("This change alters no test, so the old tests must catch it.");
  // Nor can a model delete a file. A test that the change deletes would fail for ever, so it goes from the start.
  const files = pick(before, (path) => Boolean(after[path]) || !isTestFile(path));
  const undeleted = Object.keys(files).filter((path) => !after[path]);
  if (undeleted.length > 0) warn(`The change deletes files, which stay in the scenario: ${undeleted.join(", ")}.`);
  const code = Object.keys(reference).filter((path) => !isProse(path));
  const wanted = code.length > 0 ? code : Object.keys(reference);
  const { test } = await settleTests(options, { files, tests, reference }, executor);
  const ends = [span.before, span.after].map((commit) => commit.slice(0, 10));
  return {
    settings: {
      description: `${basename(repo)}, ${ends.join("..")}`,
      repo: "./repo",
      task: "Make the change that spec.md describes.",
      edit: wanted.filter((path) => files[path] && files[path].mode !== "symlink"),
      tags: ["from-commit"],
      setup: options.setup,
      test,
    },
    spec: specOf(
      span.messages,
      wanted.filter((path) => !files[path]),
    ),
    parts: { repo: files, tests, reference },
  };
}

function specOf(messages: string[], created: string[]): string {
  const sections = messages.map((message) => `# ${message.replace(/\r/g, "").replace(TRAILER, "").trim()}`);
  const files = created.length > 0 ? [`# Files to create\n\n${created.map((path) => `- \`${path}\``).join("\n")}`] : [];
  return `${[...sections, ...files].join("\n\n")}\n`;
}
