import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, type YAMLError } from "yaml";
import { z } from "zod";
import { messageOf, UserError } from "../record/errors.js";
import { didYouMean } from "../record/suggest.js";
import { readUserText, shownPath } from "./user-text.js";

export interface YamlFile<Data> {
  path: string;
  data: Data;
  /** An error that names the file, and the line of the value at these keys. */
  problem(keys: readonly PropertyKey[], message: string): UserError;
}

/** Reads a file that a user wrote. A mistake gets its file, its line and a suggestion. */
export function readYaml<Schema extends z.ZodType>(path: string, schema: Schema): YamlFile<z.output<Schema>> {
  const lines = new LineCounter();
  const document = parseDocument(readUserText(path), {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const at = (offset: number, message: string): UserError =>
    new UserError(`${shownPath(path)}:${lines.linePos(offset).line}: ${message}`);
  const problem = (keys: readonly PropertyKey[], message: string): UserError => at(offsetOf(document, keys), message);
  if (document.errors[0]) throw at(document.errors[0].pos[0], describeSyntax(document.errors[0]));
  let value: unknown;
  try {
    value = JSON.parse(JSON.stringify(document.toJS() ?? {}));
  } catch (error) {
    throw at(0, `${messageOf(error)}. Put a value that starts with * in quotes.`);
  }
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return { path, data: parsed.data, problem };
  // A misspelt key also makes the right one missing, and is the better thing to say.
  const { issues } = parsed.error;
  const issue = innermost(issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue));
  const keys = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  throw problem(keys, describeIssue(issue, schema));
}

/** A list, which may be written as its only item. */
export function oneOrMany<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z.union([z.array(item), item]).transform((value) => (Array.isArray(value) ? value : [value])) as never;
}

function describeSyntax({ code, message }: YAMLError): string {
  if (code === "TAB_AS_INDENT") return "YAML is indented with spaces, and this line has a tab.";
  if (code === "DUPLICATE_KEY") return "this key is set twice. Remove one.";
  if (code === "MULTIPLE_DOCS") return "a second document starts here. Remove the --- line.";
  return `this is not valid YAML (${message}). Check the indentation, and put a value with ": " or " #" in quotes.`;
}

/** Of the ways in which a value could have been written, the one that it came closest to. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const candidates = issue.errors.flat().map(innermost);
  const best = candidates.find(({ code, path }) => code !== "invalid_type" || path.length > 0) ?? candidates.at(-1);
  return best ? { ...best, path: [...issue.path, ...best.path] } : issue;
}

function describeIssue(issue: z.core.$ZodIssue, schema: z.ZodType): string {
  const name =
    issue.path.length > 0 ? `"${issue.path.filter((key) => typeof key === "string").join(".")}"` : "the file";
  const given = issue.input === null ? "empty" : JSON.stringify(issue.input)?.slice(0, 60);
  switch (issue.code) {
    case "unrecognized_keys": {
      const [key = ""] = issue.keys;
      const known = keysAt(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), issue.path);
      return `"${key}" is not a known key.${didYouMean(key, known) || ` The keys here are ${known.join(", ")}.`}`;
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

function keysAt(schema: z.core.JSONSchema._JSONSchema | undefined, path: readonly PropertyKey[]): string[] {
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

function offsetOf(document: Document, keys: readonly PropertyKey[]): number {
  if (keys.length === 0) return 0;
  const parent = keys.length === 1 ? document.contents : document.getIn(keys.slice(0, -1), true);
  const pair = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))
    : undefined;
  const node = pair?.key ?? document.getIn(keys, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, keys.slice(0, -1));
}
