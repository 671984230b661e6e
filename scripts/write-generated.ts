// Writes the files that are made from the source: the JSON Schemas, and the reference of every flag.
import { writeFileSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { commandReference } from "./command-reference.js";
import { jsonSchemas } from "./json-schemas.js";

for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(packagePath("schemas", name), text);
writeFileSync(packagePath("docs/commands.md"), await commandReference());
