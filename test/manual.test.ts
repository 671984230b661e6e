import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { commandReference } from "../scripts/command-reference.js";
import { packagePath } from "../src/base/package.js";
import { CAUSES, DRIFTS, DROP_REASONS, EFFECTS, MATCHES, VERDICTS } from "../src/schema/vocabulary.js";

const read = (path: string) => readFileSync(packagePath(path), "utf8");
const docs = readdirSync(packagePath("docs")).map((name) => `docs/${name}`);
const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "results/README.md", ...docs].filter((name) =>
  name.endsWith(".md"),
);

test("the reference of flags is what `npm run generate` writes", async () => {
  expect(read("docs/commands.md")).toBe(await commandReference());
});

test("the manual gives each verdict, effect and cause the meaning that the code does", () => {
  const page = read("docs/verdicts.md").replace(/ +/g, " ");
  for (const table of [VERDICTS, EFFECTS, MATCHES, CAUSES, DROP_REASONS, DRIFTS]) {
    for (const [word, meaning] of Object.entries(table)) expect(page).toContain(`| \`${word}\` | ${meaning} |`);
  }
});

test("the README lists each page", () => {
  expect(docs.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test.each(pages)("every link in %s leads to a file, and to a heading that it has", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file === "" ? page : `${dirname(page)}/${file}`;
    return !existsSync(packagePath(target)) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every file that the architecture page names exists", () => {
  const named = [...read("docs/architecture.md").matchAll(/`((?:src|test)\/[\w./-]+)`/g)].map(([, path]) => path);
  expect(named).toContain("src/run.ts");
  expect(named.filter((path) => !path.includes("NAME") && !existsSync(packagePath(path)))).toEqual([]);
});

function anchorsOf(text: string): string[] {
  return [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
