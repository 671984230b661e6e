import { z } from "zod";
import { UserError } from "../../../base/errors.js";
import type { Scenario } from "../../../schema/scenario.js";
import { pathSchema } from "../../../schema/tree.js";

const optionsSchema = z.strictObject({
  /** Where an answer keeps its own tests, written with `node:test`. */
  tests: pathSchema,
  /** Where an answer may keep a VDM-SL specification. */
  contract: pathSchema.optional(),
});

export function contractOptions(scenario: Scenario): z.infer<typeof optionsSchema> {
  const { data, error } = optionsSchema.safeParse(scenario.options);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => `${["options", ...path].join(".")}: ${message}`).join("; ");
  throw new UserError(
    `${faults}. Write, for example: options: { tests: test/system.test.ts, contract: contract.vdmsl }`,
  );
}
