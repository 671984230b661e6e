import type { YAMLError } from "yaml";
import { z } from "zod";
import { didYouMean } from "../base/suggest.js";

export function describeSyntax({ code, message }: YAMLError): string {
  if (code === "TAB_AS_INDENT") return "YAML is indented with spaces, and this line has a tab.";
  if (code === "DUPLICATE_KEY") return "this key is set twice. Remove one.";
  if (code === "MULTIPLE_DOCS") return "a second document starts here. Remove the --- line.";
  return `this is not valid YAML (${message}). Check the indentation, and put a value with ": " or " #" in quotes.`;
}

/** Of the ways in which a value could have been written, the one that it came closest to. */
export function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const candidates = issue.errors.flat().map(innermost);
  const best = candidates.find(({ code, path }) => code !== "invalid_type" || path.length > 0) ?? candidates.at(-1);
  return best ? { ...best, path: [...issue.path, ...best.path] } : issue;
}

export function describeIssue(issue: z.core.$ZodIssue, schema: z.ZodType): string {
  const name =
    issue.path.length > 0 ? `"${issue.path.filter((key) => typeof key === "string").join(".")}"` : "the file";
  const given = issue.input === null ? "empty" : JSON.stringify(issue.input)?.slice(0, 60);
  switch (issue.code) {
    case "unrecognized_keys": {
      const [key = ""] = issue.keys;
      const json = jsonSchemaOf(schema);
      const known = keysAt(json, issue.path);
      const home = known.find((other) => keysAt(json, [...issue.path, other]).includes(key));
      const hint = home ? ` It belongs under "${home}", indented.` : didYouMean(key, known);
      return `"${key}" is not a known key.${hint || ` The keys here are ${known.join(", ")}.`}`;
    }
    case "invalid_value":
      return `${name} is ${given}, and must be one of ${issue.values.join(", ")}.${didYouMean(String(issue.input), issue.values.map(String))}`;
    case "invalid_type": {
      const kinds: Record<string, string> = {
        string: "text",
        array: "a list",
        object: "a set of keys",
        record: "a set of keys",
        int: "a whole number",
        boolean: "true or false",
      };
      const expected = kinds[issue.expected] ?? `a ${issue.expected}`;
      if (issue.input === undefined) return `${name} is missing. Add it, as ${expected}.`;
      return `${name} is ${given}, and must be ${expected}.${issue.expected === "string" && issue.input !== null ? " Put it in quotes." : ""}`;
    }
    default:
      return `${name} is ${given}: ${issue.message}`;
  }
}

export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema._JSONSchema {
  return z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
}

export function keysAt(schema: z.core.JSONSchema._JSONSchema | undefined, path: readonly PropertyKey[]): string[] {
  if (typeof schema !== "object") return [];
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return [...new Set(branches.flatMap((branch) => keysAt(branch, path)))];
  const [key, ...rest] = path;
  if (key === undefined) return Object.keys(schema.properties ?? {});
  const inner =
    typeof key === "number"
      ? [schema.items].flat()[0]
      : (schema.properties?.[String(key)] ?? schema.additionalProperties);
  return keysAt(inner, rest);
}
