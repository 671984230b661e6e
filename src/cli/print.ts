import { plainText } from "../base/plain-text.js";

export const EXIT = { done: 0, gate: 1, usage: 2, errors: 3, fault: 4, interrupted: 130 } as const;

export const EXIT_CODES: [code: number, meaning: string][] = [
  [EXIT.done, "Done, whatever the model scored"],
  [EXIT.gate, "A gate or a check that was asked for failed"],
  [EXIT.usage, "Bad usage or input, or something that this machine lacks"],
  [EXIT.errors, "Some trials ended in `error`"],
  [EXIT.fault, "A fault in patchbench. Please report it."],
  [EXIT.interrupted, "Interrupted"],
];

/** A result, for standard output. Text from models and users must have been through `plainText`. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress and hints, for standard error. */
export function note(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

export function warn(text: string): void {
  note(`warning: ${text}`);
}

export function printError(text: string): void {
  note(`error: ${text}`);
}

/** Whether standard output may be coloured. */
export function useColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";
}
