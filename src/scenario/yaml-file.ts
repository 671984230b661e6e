import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors.js";
import { readUserText, shownPath } from "./user-text.js";
import { describeIssue, describeSyntax, innermost, jsonSchemaOf, keysAt } from "./yaml-mistakes.js";

export interface YamlFile<Data> {
  path: string;
  data: Data;
  /** An error that names the file, and the line of the value at these keys. */
  problem(keys: readonly PropertyKey[], message: string): UserError;
}

/** Reads a file that a user wrote. A mistake gets its file, its line and a suggestion. */
export function readYaml<Schema extends z.ZodType>(path: string, schema: Schema): YamlFile<z.output<Schema>> {
  const text = readUserText(path);
  try {
    return parseYaml(path, text, schema);
  } catch (error) {
    // Paste marks are removed only after a failure: in a valid file, they belong to its values.
    if (withoutPasteMarks(text) === text) throw error;
    return parseYaml(path, withoutPasteMarks(text), schema);
  }
}

/** A list, which may be written as its only item. */
export function oneOrMany<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z.union([z.array(item), item]).transform((value) => (Array.isArray(value) ? value : [value])) as never;
}

function parseYaml<Schema extends z.ZodType>(path: string, text: string, schema: Schema): YamlFile<z.output<Schema>> {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: "error" });
  const at = (offset: number, message: string): UserError =>
    new UserError(`${shownPath(path)}:${lines.linePos(offset).line}: ${message}`);
  const problem = (keys: readonly PropertyKey[], message: string): UserError => at(offsetOf(document, keys), message);
  if (document.errors[0]) throw at(document.errors[0].pos[0], describeSyntax(document.errors[0]));
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      throw at(alias.range?.[0] ?? 0, `*${alias.source} is read as an alias. Put the value in quotes.`);
    },
  });
  let value: unknown;
  try {
    value = JSON.parse(JSON.stringify(document.toJS() ?? {}));
  } catch (error) {
    throw at(0, `${messageOf(error)}. Write the values out, with no aliases.`);
  }
  for (;;) {
    const parsed = schema.safeParse(value, { reportInput: true });
    if (parsed.success) return { path, data: parsed.data, problem };
    // A misspelt key also makes the right one missing, and is the better thing to say.
    const { issues } = parsed.error;
    const issue = innermost(issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue));
    if (mend(value, issue, schema)) continue;
    const keys = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    throw problem(keys, describeIssue(issue, schema));
  }
}

/** What copying from a web page or a chat leaves: a code fence around the text, and no-break spaces in its layout. */
function withoutPasteMarks(text: string): string {
  return text
    .replace(/^```\w* *$/gm, "")
    .replace(/^[ \u00a0-]*([\w-]+:[ \u00a0]*)?/gm, (layout) => layout.replaceAll("\u00a0", " "));
}

/** Takes a key with nothing after it as left out, and a number in quotes as the number. Says whether it did. */
function mend(value: unknown, { path, ...issue }: z.core.$ZodIssue, schema: z.ZodType): boolean {
  const key = String(path.at(-1));
  const parent = path.slice(0, -1).reduce((inner, each) => Reflect.get(Object(inner), each), value);
  if (!keysAt(jsonSchemaOf(schema), path.slice(0, -1)).includes(key)) return false;
  const given: unknown = Reflect.get(Object(parent), key);
  if (given === null) return Reflect.deleteProperty(Object(parent), key);
  const wantsNumber = issue.code === "invalid_type" && ["number", "int"].includes(issue.expected);
  if (!wantsNumber || typeof given !== "string" || !/^\d+(\.\d+)?$/.test(given.trim())) return false;
  return Reflect.set(Object(parent), key, Number(given));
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
