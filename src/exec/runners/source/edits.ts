import type { Node } from "web-tree-sitter";

/** New text for a part of a file. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function replacing(node: Node, text: string): Edit {
  return { start: node.startIndex, end: node.endIndex, text };
}

/** An edit that lies inside another is left out. */
export function withEdits(text: string, edits: Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
