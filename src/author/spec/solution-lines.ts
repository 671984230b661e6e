import { squeeze } from "../leaks.js";

/** Characters without spaces. A shorter line, such as `return x`, may be a phrase of any description. */
const SHORTEST_LINE = 12;
const LEFT_OUT = "[a line of the solution is left out]";

/** The lines that a change adds, without their spaces. */
export function addedLines(before: string, after: string): string[] {
  const old = new Set(before.split("\n").map(squeeze));
  return after
    .split("\n")
    .map(squeeze)
    .filter((line) => !old.has(line))
    .map((line) => line.replace(/[;,{:]$/, ""))
    .filter((line) => line.length >= SHORTEST_LINE && /[^\p{L}\p{N}_"']/u.test(line));
}

/** A description without the solution's lines that it quotes, however it spaces them. */
export function withoutSolutionLines(description: string, solution: string[]): string {
  const quoted = solution.filter((line) => squeeze(description).includes(line));
  // The longest first, since one line may hold another.
  quoted.sort((a, b) => b.length - a.length);
  return quoted.reduce((text, line) => {
    const characters = [...line].map((character) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
    return text.replace(new RegExp(characters.join("\\s*"), "gu"), LEFT_OUT);
  }, description);
}
