import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { z } from "zod";
import type { TextFiles } from "../src/edit/types.js";

const pointerSchema = z.object({
  transcript: z.string(),
  bytes: z.tuple([z.number(), z.number()]),
  /** Git's ids of the files before the reply and, where every block matches once, after it. */
  before: z.record(z.string(), z.string()),
  after: z.record(z.string(), z.string()).nullish(),
  /** What the transcript says that Aider did. */
  aider: z.string(),
});

export interface RealEdit extends Pick<z.infer<typeof pointerSchema>, "before" | "after" | "aider"> {
  /** Counted from 1. */
  number: number;
  reply: string;
  files: TextFiles;
}

/** Follows pointers to real replies. The clones hold the transcripts, at HEAD, and the files that were edited. */
export function readRealEdits(pointerFile: string, clones: readonly string[]): RealEdit[] {
  const objects = new Map<string, Buffer>();
  const read = (name: string): Buffer => {
    const found = objects.get(name) ?? readObject(name, clones);
    objects.set(name, found);
    return found;
  };
  const lines = readFileSync(pointerFile, "utf8").trim().split("\n");
  return lines.map((line, at) => {
    const { transcript, bytes, before, after, aider } = pointerSchema.parse(JSON.parse(line));
    const reply = read(`HEAD:${transcript}`)
      .subarray(...bytes)
      .toString();
    const files = Object.fromEntries(Object.entries(before).map(([path, id]) => [path, read(id).toString()]));
    return { number: at + 1, reply, files, before, after, aider };
  });
}

export function gitId(text: string): string {
  return createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0`)
    .update(text)
    .digest("hex");
}

function readObject(name: string, clones: readonly string[]): Buffer {
  for (const clone of clones) {
    try {
      return execFileSync("git", ["-C", clone, "cat-file", "blob", name], { maxBuffer: 2 ** 28, stdio: "pipe" });
    } catch {
      // Another clone may have it.
    }
  }
  throw new Error(`None of the clones has ${name}.`);
}
