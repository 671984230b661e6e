import { messageOf } from "../../../base/errors.js";
import { type Case, type Table, tableOf } from "./cases.js";
import { readArray } from "./literal.js";

/** `strict` is the JSON that was asked for, and `wrapped` a table that could be extracted from something else. */
export type Answer =
  | { form: "strict"; cases: Case[]; problem?: undefined }
  | { form: "wrapped"; cases: Case[]; problem: string }
  | { form: "absent" | "unreadable"; cases?: undefined; problem: string };

const LONGEST = 256 * 1024;

/** Each failed attempt may read to the end of the text. */
const MOST_FAILED_ATTEMPTS = 20;

/** Reads a model's answer as data. It sees neither the function nor the spec, and repairs no value. */
export function readAnswer(file: string): Answer {
  if (file.length > LONGEST) return { form: "unreadable", problem: `It is longer than ${LONGEST} characters.` };
  const whole = file.trim();
  const strict = readJson(whole);
  if ("cases" in strict) return { form: "strict", cases: strict.cases };
  const text = whole.replace(/^<(think|thinking|reasoning)>[\s\S]*?(<\/\1>|$)/, "");
  const lenient = lastTable(text);
  if (lenient && "cases" in lenient) return { form: "wrapped", cases: lenient.cases, problem: strict.problem };
  if (lenient || /\{|\[\s*\[|^\s*\||```|\bargs\b/m.test(text)) {
    return { form: "unreadable", problem: (lenient ?? strict).problem };
  }
  return { form: "absent", problem: "It holds no table." };
}

function readJson(text: string): Table {
  try {
    return tableOf(JSON.parse(text));
  } catch {
    // The engine's own message differs between Node versions.
    return { problem: "It is not JSON alone." };
  }
}

/** Of several tables the last is meant, so a draft does not stand in for a broken final one. */
function lastTable(text: string): Table | undefined {
  const starts = /\[(?=\s*(\{|\/[/*]))/g;
  let table: Table | undefined;
  let failures = 0;
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const rest = text.slice(start.index);
    try {
      const { value, length } = readArray(rest);
      starts.lastIndex = start.index + length;
      if (Array.isArray(value) && (value.length === 0 || value.some(hasArgs))) table = tableOf(value.map(inShape));
    } catch (error) {
      const problem = `${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}.`;
      if (/\bargs["']?\s*:/.test(rest)) table = { problem };
      failures += 1;
      if (failures === MOST_FAILED_ATTEMPTS) return { problem };
    }
  }
  return table ?? (/\[\s*\]/.test(text) && !/\bargs\b|\{|\[\s*\[/.test(text) ? { cases: [] } : undefined);
}

function hasArgs(row: unknown): row is Record<string, unknown> {
  return typeof row === "object" && row !== null && "args" in row;
}

/** Takes the departures from the asked shape that can mean only one thing. */
function inShape(row: unknown): unknown {
  if (!hasArgs(row)) return row;
  const args = Array.isArray(row.args) ? row.args : [row.args];
  const thrown = row.throws || row.error;
  const key = ["expected", "returns"].find((each) => each in row);
  if (!thrown) return key ? { args, expected: row[key] } : { args };
  const throws = (typeof thrown === "string" && /^\w*Error\b/.exec(thrown)?.[0]) || thrown;
  const expected = key && row[key];
  return expected === undefined || expected === null ? { args, throws } : { args, throws, expected };
}
