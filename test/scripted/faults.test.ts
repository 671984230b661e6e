import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { CAUSES } from "../../src/schema/vocabulary.js";
import type { Chat } from "../../src/scripted/chat.js";
import { draftOf, piecesOf } from "../../src/scripted/draft.js";
import { FAULTS, inject, injectionsOf } from "../../src/scripted/faults.js";
import { BACKTICKS } from "../../src/scripted/fence.js";
import { seeded } from "../../src/scripted/random.js";
import { writeDraft } from "../../src/scripted/write.js";

const chat: Chat = {
  format: "diff",
  fence: BACKTICKS,
  editable: ["a.js"],
  readOnly: {},
  outside: [],
  changesTo: () => [],
};

function withFaults(before: string[], after: string[], ...names: string[]): string | undefined {
  const changes = [{ path: "a.js", exists: true, before, after }];
  const random = seeded(1);
  const draft = {
    ...draftOf(changes, chat, random),
    opening: "",
    closing: "",
    pieces: piecesOf(changes, "diff", chat, 1),
  };
  const injections = names.flatMap((name) =>
    FAULTS.flatMap(injectionsOf).filter(({ fault, wording }) => `${fault.name}/${wording}` === name),
  );
  const faulty = inject(draft, injections, { chat, rival: [], random });
  return faulty && writeDraft(faulty);
}

test("every cause has a fault in several wordings, but for those that are no fault of one reply", () => {
  const covered = FAULTS.filter((fault) => injectionsOf(fault).length > 1).flatMap(({ cause }) => cause ?? []);
  expect([...new Set(covered), "stale", "line-endings", "mishandled"].sort()).toEqual(Object.keys(CAUSES).sort());
});

test("stacked faults all show, in whichever order they are given", () => {
  const before = ["function f(a) {", "\treturn a < 1;", "}"];
  const faults = ["markers/short", "escaping/html", "indentation/two-spaces-a-level"];
  expect(withFaults(before, before.with(1, "\treturn a < 2;"), ...faults)).toBe(
    "a.js\n```javascript\n<<<< SEARCH\nfunction f(a) {\n  return a &lt; 1;\n}\n====\n" +
      "function f(a) {\n  return a &lt; 2;\n}\n>>>> REPLACE\n```\n",
  );
});

test("a misquotation is refused where it would be a true quotation of another place", () => {
  const twin = ["start();", "let total = first + second;", "end();"];
  const own = twin.with(1, "const total = first + second;");
  const edited = own.with(1, "const total = first * second;");
  expect(withFaults(own, edited, "near-miss/other-keyword")).toContain("SEARCH\nstart();\nlet total");
  expect(withFaults([...twin, ...own], [...twin, ...edited], "near-miss/other-keyword")).toBeUndefined();
});

test("fault injection and the truth share no code with extraction or with the verdict", () => {
  const scripted = readdirSync(packagePath("src/scripted"), { recursive: true }).map((name) => `src/scripted/${name}`);
  const truth = ["truth", "meaning", "script", "follow-ups", "plan", "split"].map((name) => `src/selftest/${name}.ts`);
  for (const path of [...scripted, ...truth].filter((each) => each.endsWith(".ts"))) {
    expect(readFileSync(packagePath(path), "utf8"), path).not.toMatch(
      /from "(\.\.\/)+(?!schema\/|base\/|scripted\/)\w+\//,
    );
  }
});
