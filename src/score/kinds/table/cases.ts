import { z } from "zod";

const MOST_CASES = 1000;
const DEEPEST = 50;

const caseSchema = z
  .object({
    args: z.array(z.unknown(), '"args" must be an array'),
    expected: z.unknown().optional(),
    throws: z.string('"throws" must be a string').regex(/^\w+$/, '"throws" must be the name of a class').optional(),
    // Ignored like other keys, it would turn `"expected": null, "error": "TypeError"` into a wrong expectation.
    error: z.null('an error goes under "throws"').optional(),
  })
  .refine((row) => "expected" in row !== (row.throws !== undefined), 'it needs exactly one of "expected" and "throws"');

export type Case = z.infer<typeof caseSchema>;

/** The cases of a table, or what is wrong with it. */
export type Table = { cases: Case[] } | { problem: string };

/** Checks that parsed data has the shape that the prompt asks for. Other keys of a case are ignored. */
export function tableOf(data: unknown): Table {
  if (!Array.isArray(data)) return { problem: "It is not an array." };
  if (data.length > MOST_CASES) return { problem: `It has more than ${MOST_CASES} cases.` };
  if (isDeeper(data, DEEPEST)) return { problem: `It is nested more than ${DEEPEST} deep.` };
  const parsed = z.array(caseSchema).safeParse(data);
  if (parsed.success) return { cases: parsed.data };
  const [issue] = parsed.error.issues;
  return { problem: `Case ${Number(issue?.path[0]) + 1}: ${issue?.message}.` };
}

/** JSON in which a value that JSON lacks, such as NaN, stands as `{"$js":"NaN"}`. The runner turns it back. */
export function toJson(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) => {
    if (typeof value === "bigint") return { $js: `${value}n` };
    return value === undefined || (typeof value === "number" && !Number.isFinite(value))
      ? { $js: String(value) }
      : value;
  });
}

/** The text of a table, one case a line. */
export function tableText(cases: readonly Case[]): string {
  return `[\n${cases.map((row) => `  ${toJson(row)}`).join(",\n")}\n]\n`;
}

function isDeeper(value: unknown, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((inner) => isDeeper(inner, limit - 1));
}
