import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { UserError } from "../base/errors.js";
import { type Blobs, blobId } from "../schema/blobs.js";
import { isPlainFile, writeAtomically } from "./files.js";

/** Small blobs stay plain, so that they can be searched. The large ones are mostly streams, which shrink tenfold. */
const COMPRESS_FROM = 16 * 1024;
const LARGEST_BLOB = 256 * 1024 * 1024;

/** A run's `blobs/` folder. */
export function folderBlobs(runFolder: string): Blobs {
  const recent = new LRUCache<string, Buffer>({ maxSize: 8 * 1024 * 1024, sizeCalculation: (b) => b.length + 200 });
  const pathOf = (id: string): string => join(runFolder, "blobs", id.slice(0, 2), id);
  return {
    put(content) {
      const id = blobId(content);
      const large = Buffer.byteLength(content) >= COMPRESS_FROM;
      const path = pathOf(id) + (large ? ".gz" : "");
      if (!existsSync(path)) {
        mkdirSync(dirname(path), { recursive: true });
        writeAtomically(path, large ? gzipSync(content, { level: 3 }) : content);
      }
      return id;
    },
    get(id) {
      const content = recent.get(id) ?? readBlob(id, pathOf(id));
      recent.set(id, content);
      return content;
    },
  };
}

function readBlob(id: string, path: string): Buffer {
  const file = /^[0-9a-f]{64}$/.test(id) ? [path, `${path}.gz`].find(isPlainFile) : undefined;
  if (!file) throw new UserError(`The run lacks the blob ${path}. Copy the run's whole folder again.`);
  try {
    const content =
      file === path ? readFileSync(file) : gunzipSync(readFileSync(file), { maxOutputLength: LARGEST_BLOB });
    if (blobId(content) === id) return content;
  } catch {
    // Bytes that do not unpack are damaged in the same way as bytes with the wrong hash.
  }
  throw new UserError(`The blob ${file} is damaged. Copy the run's whole folder again.`);
}
