import { z } from "zod";
import { configFileSchema } from "../src/plan/config-schema.js";
import { scenarioFileSchema } from "../src/scenario/schema.js";

/** The text of each file in schemas/. They describe what users may write, before it is normalised. */
export function jsonSchemas(): Record<string, string> {
  const files: Array<[name: string, schema: z.ZodType, description: string]> = [
    ["scenario", scenarioFileSchema, "A patchbench scenario. What it leaves out may come from its suite.yaml."],
    ["suite", scenarioFileSchema, "The prompts of a patchbench suite, and the defaults for its scenarios."],
    ["patchbench", configFileSchema, "Named models and arms for patchbench."],
  ];
  return Object.fromEntries(
    files.map(([name, schema, description]) => {
      const { $schema, ...rest } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
      const json = { $schema, title: `${name}.yaml`, description, ...rest };
      return [`${name}.schema.json`, `${JSON.stringify(json, null, 2)}\n`];
    }),
  );
}
