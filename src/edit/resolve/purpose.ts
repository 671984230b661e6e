import { extensionOf, languageOf } from "../../syntax/languages.js";
import { editDistance } from "../difference.js";
import { isBlank, textsOf } from "../document.js";
import { sharedNames } from "../listing/definitions.js";
import { shareOf } from "../listing/lines.js";
import { isCallable, listedSource, sourceOf } from "../listing/source.js";
import { findSimilar } from "../match/locate.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import type { Edit, FileName } from "../reply/edit.js";
import { pathsIn } from "../reply/names.js";
import { fitsLanguage, namesIn } from "./subject.js";
import { baseOf, isKnown } from "./target.js";
import { currentOf, type Workspace } from "./workspace.js";

/** What the rest of the reply says about a listing. */
export interface Surroundings {
  /** The files that other edits name. */
  named: ReadonlySet<string>;
  /** The files that blocks and hunks edit; `undefined` in a reply that has none. */
  patched: ReadonlySet<string> | undefined;
  /** The reply without its code. */
  prose: string;
}

const SHOWS =
  /\b(?:examples?|usage|e\.g\.|for instance|outputs?|prints?|results?|to (?:use|test|run|verify|check|call)|(?:use|test|run|call) (?:it|them)|run this|you can (?:now |then )?(?:use|test|run|call|verify))\b/i;
const LOOKS_BACK = /\b(?:original|before|current|currently|old|previous|buggy|existing)\b[^.]*$|\bproblem is\b/i;
const INSTRUCTS =
  /\b(?:add|change|replace|insert|update[ds]?|modif\w+|fix\w*|should (?:be|read)|instead|becomes?|with|to)\b[^.]*$/i;
const TESTS = /^\s*(?:def test_|(?:describe|it|test)\(|class \w*Test|func Test|#\[test\]|@Test)/;

/** Whether code with no name is meant for a file, or is only shown. */
export function isEdit(workspace: Workspace, edit: Edit, path: string, shares: boolean, around: Surroundings): boolean {
  if (edit.wrapping === "markers") return true;
  const [{ replace }] = edit.readings;
  const document = currentOf(workspace, path);
  const old = textsOf(document.lines);
  const lead = edit.lead.split("\n").at(-1) ?? "";
  if (
    around.patched ||
    (LOOKS_BACK.test(lead) && !INSTRUCTS.test(lead) && !old.every(isBlank) && shareOf(replace, old) > 0.9)
  )
    return false;
  const shown = SHOWS.test(lead) || replace.slice(0, 1).some((text) => isComment(text) && SHOWS.test(text));
  const isFirst = !workspace.changed.has(path) && !around.named.has(path);
  const listed = languageOf(path) && listedSource(path, replace, workspace.syntax);
  const file = listed && sourceOf(path, old, workspace.syntax);
  if (!listed || !file) {
    if (old.every(isBlank)) return isFirst && !/\b(?:outputs?|prints?|usage)\b/i.test(lead);
    return (
      shareOf(old, replace) >= 0.5 || (!shown && (shares || (isFirst && !/^(?:text|plaintext)$/.test(edit.language))))
    );
  }
  const shared = sharedNames(file, listed);
  if (listed.pieces.some((piece) => isCallable(piece) && shared.includes(piece.name) && piece.name !== "main"))
    return true;
  const stem = baseOf(path).replace(/\.\w+$/, "");
  const importsIt = listed.pieces.some(
    ({ kind, texts }) =>
      kind === "import" &&
      texts
        .join(" ")
        .split(/[^\w-]+/)
        .includes(stem),
  );
  if ((importsIt && !shares) || (replace.some((text) => TESTS.test(text)) && !old.some((text) => TESTS.test(text))))
    return false;
  if (listed.pieces.some(isCallable)) return !shown || (isFirst && (old.every(isBlank) || shared.length > 0));
  if (shown || importsIt || replace.some((text) => /^(?:console\.log|print|assert)\b|^>>> /.test(text)))
    return shareOf(old, replace) >= 0.5;
  if (shared.length > 0 || replace.some(isPlaceholder) || listed.pieces.every(({ kind }) => kind === "import"))
    return true;
  const looksLikeCode = replace.some((text) => /[=;{(]|^\s*return\b/.test(text));
  const resembles = shares || findSimilar({ search: replace, replace }, document) !== undefined;
  return looksLikeCode && (INSTRUCTS.test(lead) || (isFirst && (resembles || edit.language !== "")));
}

/** The file in a sentence such as "Create `src/money.js`:". */
export function newFileInLead({ context }: Workspace, edit: Edit): FileName | undefined {
  const sentence = edit.lead.split(/\n|\. /).at(-1) ?? "";
  const paths = pathsIn(sentence).filter((path) => languageOf(path) && fitsLanguage(edit, path) && path !== "Node.js");
  const [text] = paths;
  if (text === undefined || paths.length > 1 || isKnown(context, text) || SHOWS.test(sentence)) return undefined;
  return text.includes("/") || /\b(?:creat\w+|new|named|called)\b/i.test(sentence)
    ? { text, source: "line", decorated: sentence }
    : undefined;
}

/** A made-up name, such as `solution.py`, on the code of a file in the chat that the reply does not otherwise edit. */
export function isMisnamed(
  workspace: Workspace,
  edit: Edit,
  given: string,
  path: string,
  around: Surroundings,
): boolean {
  const isEdited = around.named.has(path) || workspace.changed.has(path);
  if ((isEdited && editDistance(given, path) > 2) || extensionOf(given) !== extensionOf(path)) return false;
  if (
    /(?:^|[/._-])(?:tests?|spec|examples?|usage|demo)[/._-]/i.test(given) ||
    !workspace.context.editable.includes(path)
  )
    return false;
  const old = textsOf(currentOf(workspace, path).lines);
  if (old.every(isBlank)) return around.named.size === 1;
  const known = namesIn(old.join("\n"));
  const names = [...namesIn(edit.readings[0].replace.join("\n"))];
  const shared = names.filter((name) => known.has(name)).length;
  return (
    (shared > 0 && shared >= Math.min(names.length, known.size) / 2) || shareOf(old, edit.readings[0].replace) >= 0.5
  );
}
