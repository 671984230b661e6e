import { mkdirSync, writeFileSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { jsonSchemas } from "./json-schemas.js";

mkdirSync(packagePath("schemas"), { recursive: true });
for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(packagePath("schemas", name), text);
