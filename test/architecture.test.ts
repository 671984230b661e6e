import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/base/package.js";
import { CAUSES, DRIFTS, DROP_REASONS, EFFECTS, MATCHES, VERDICTS } from "../src/schema/vocabulary.js";

const read = (path: string) => readFileSync(packagePath(path), "utf8");
const partOf = (path: string) => path.split("/")[0].replace(/\.js$/, ".ts");

const imports = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((path) => /\.(ts|mjs)$/.test(path))
  .flatMap((file) =>
    [...read(join("src", file)).matchAll(/(?:\bfrom |\bimport\(|^import )"([^"]+)"/gm)].map(([, name]) => ({
      file,
      target: name.startsWith(".") ? join(dirname(file), name) : name,
      own: name.startsWith("."),
    })),
  );

test("imports point down the list in the architecture page", () => {
  const order = [...read("docs/architecture.md").matchAll(/^\| `src\/([\w.]+)\/?` +\|/gm)].map(([, part]) => part);
  expect([...order].sort()).toEqual(readdirSync(packagePath("src")).sort());
  const upward = imports.filter(
    ({ file, target, own }) => own && order.indexOf(partOf(target)) < order.indexOf(partOf(file)),
  );
  expect([imports.length > 500, upward]).toEqual([true, []]);
});

test("fault injection shares no code with extraction", () => {
  expect(
    imports.filter(({ file, target }) => /^(scripted|selftest)\//.test(file) && target.startsWith("edit/")),
  ).toEqual([]);
});

test("edit/ touches no file, process or network", () => {
  const outside = /^(node:(fs|child_process|net|http)|execa|undici|simple-git)/;
  expect(imports.filter(({ file, target }) => file.startsWith("edit/") && outside.test(target))).toEqual([]);
});

test("the manual gives each verdict, effect and cause the meaning that the code does", () => {
  const page = read("docs/verdicts.md").replace(/ +/g, " ");
  for (const table of [VERDICTS, EFFECTS, MATCHES, CAUSES, DROP_REASONS, DRIFTS]) {
    for (const [word, meaning] of Object.entries(table)) expect(page).toContain(`| \`${word}\` | ${meaning} |`);
  }
});

test("every link between the manual's pages leads somewhere, and the README lists each page", () => {
  const pages = readdirSync(packagePath("docs")).map((name) => `docs/${name}`);
  for (const page of pages) expect(read("README.md")).toContain(`(${page})`);
  for (const page of ["README.md", ...pages.filter((name) => name.endsWith(".md"))]) {
    for (const [, link] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      expect(existsSync(packagePath(dirname(page), link)), `${page}: ${link}`).toBe(true);
    }
  }
});
