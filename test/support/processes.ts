import { readdirSync, readFileSync } from "node:fs";

interface Running {
  pid: number;
  parent: number;
  command: string;
}

/** The living processes that a process started, directly or not, the nearest first. */
export function descendantsOf(root: number): Running[] {
  const all = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? (describeProcess(Number(name)) ?? []) : []));
  const found = all.filter(({ parent }) => parent === root);
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
  return found;
}

/** Nothing for a process that has ended. */
export function describeProcess(pid: number): Running | undefined {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return state === "Z"
      ? undefined
      : { pid, parent: Number(parent), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") };
  } catch {
    return undefined;
  }
}
