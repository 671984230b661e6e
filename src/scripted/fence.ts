export interface Fence {
  open: string;
  close: string;
}

export const BACKTICKS: Fence = { open: "```", close: "```" };

const TAGS = ["source", "code", "pre", "codeblock", "sourcecode"];
const AIDER_FENCES = [
  BACKTICKS,
  { open: "````", close: "````" },
  ...TAGS.map((tag) => ({ open: `<${tag}>`, close: `</${tag}>` })),
];

/** Aider asks for the first fence that starts no line of the files in the chat. */
export function aiderFence(chatLines: readonly string[]): Fence {
  const isFree = ({ open, close }: Fence): boolean =>
    !chatLines.some((line) => line.startsWith(open) || line.startsWith(close));
  return AIDER_FENCES.find(isFree) ?? BACKTICKS;
}

/** Markdown's own rule: more backticks than any fence in the text. */
export function markdownFence(lines: readonly string[]): Fence {
  const longest = lines.reduce((most, line) => Math.max(most, /^\s*(`*)/.exec(line)?.[1]?.length ?? 0), 2);
  const ticks = "`".repeat(longest + 1);
  return { open: ticks, close: ticks };
}
