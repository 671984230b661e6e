import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { jsonSchemas } from "../../scripts/json-schemas.js";
import { packagePath } from "../../src/base/package.js";

it("has current JSON Schemas in schemas/, as `npx tsx scripts/write-schemas.ts` writes them", () => {
  const names = readdirSync(packagePath("schemas"));
  const committed = names.map((name) => [name, readFileSync(packagePath("schemas", name), "utf8")]);
  expect(Object.fromEntries(committed)).toEqual(jsonSchemas());
});
