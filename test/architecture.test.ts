import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/base/package.js";

const read = (path: string) => readFileSync(packagePath(path), "utf8");
const partOf = (path: string) => path.split("/")[0].replace(/\.js$/, ".ts");

const sources = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" }).filter((path) =>
  /\.(ts|mjs)$/.test(path),
);
const imports = sources.flatMap((file) =>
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

test("outside the tools and the stored schema, no code asks which tool an arm uses", () => {
  const others = sources.filter((file) => !/^(tools|schema)\//.test(file));
  expect(others.filter((file) => /\btool [=!]== ["'`]/.test(read(join("src", file))))).toEqual([]);
});
