import { type Blobs, blobId } from "../schema/blobs.js";

/** Keeps what is stored in memory while a command checks its input, so that a refused command leaves nothing behind. */
export class StagedBlobs implements Blobs {
  readonly #staged = new Map<string, Buffer>();
  #folder: Blobs | undefined;

  /** `earlier` holds what a run has already. */
  constructor(private readonly earlier?: Blobs) {}

  put(content: Uint8Array | string): string {
    if (this.#folder) return this.#folder.put(content);
    const id = blobId(content);
    if (!this.#staged.has(id)) this.#staged.set(id, Buffer.from(content));
    return id;
  }

  get(id: string): Buffer {
    const content = this.#staged.get(id) ?? (this.#folder ?? this.earlier)?.get(id);
    if (!content) throw new Error(`Blob ${id} was never stored.`);
    return content;
  }

  /** From now on, what is stored goes to the run's folder. What was staged stays readable, and is not copied. */
  writeTo(folder: Blobs): void {
    this.#folder = folder;
  }
}
