import { createHash } from "node:crypto";

/** Bytes stored under their SHA-256. Recordings and scenarios hold these ids, never the bytes. */
export interface Blobs {
  put(content: Uint8Array | string): string;
  /** Throws a UserError when the blob is missing or damaged. */
  get(id: string): Buffer;
}

export function blobId(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Blobs kept in memory. Those it lacks are read from `behind`, which is never written. */
export function memoryBlobs(behind?: Blobs): Blobs {
  const held = new Map<string, Buffer>();
  return {
    put(content) {
      const id = blobId(content);
      if (!held.has(id)) held.set(id, typeof content === "string" ? Buffer.from(content) : Buffer.from(content));
      return id;
    },
    get(id) {
      const content = held.get(id) ?? behind?.get(id);
      if (!content) throw new Error(`Blob ${id} was never stored.`);
      return content;
    },
  };
}

export function blobText(blobs: Blobs, id: string): string {
  return blobs.get(id).toString("utf8");
}
