import { closeSync, openSync, readSync } from "node:fs";

/** Where a line lies in its file, in bytes. */
export interface Span {
  start: number;
  length: number;
}

const CHUNK_BYTES = 256 * 1024;

/** The lines of a file of any size, each with its place, so that it can be read again later. */
export function* readLines(path: string): Generator<{ text: string; span: Span }> {
  const file = openSync(path, "r");
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let unread = Buffer.alloc(0);
    let start = 0;
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      unread = Buffer.concat([unread, chunk.subarray(0, size)]);
      for (let length = unread.indexOf("\n"); length !== -1; length = unread.indexOf("\n")) {
        yield { text: unread.toString("utf8", 0, length), span: { start, length } };
        unread = unread.subarray(length + 1);
        start += length + 1;
      }
    }
    yield { text: unread.toString(), span: { start, length: unread.length } };
  } finally {
    closeSync(file);
  }
}

export function readSpan(path: string, { start, length }: Span): string {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    const size = readSync(file, bytes, 0, length, start);
    return bytes.toString("utf8", 0, size);
  } finally {
    closeSync(file);
  }
}
