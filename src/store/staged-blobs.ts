import { type Blobs, memoryBlobs } from "../schema/blobs.js";

/** Keeps what is stored in memory while a command checks its input, so that a refused command leaves nothing behind. */
export class StagedBlobs implements Blobs {
  readonly #staged: Blobs;
  #folder: Blobs | undefined;

  /** `earlier` holds what the run has already. */
  constructor(earlier?: Blobs) {
    const folderOrEarlier: Blobs = {
      put: (content) => this.put(content),
      get: (id) => {
        const store = this.#folder ?? earlier;
        if (!store) throw new Error(`Blob ${id} was never stored.`);
        return store.get(id);
      },
    };
    this.#staged = memoryBlobs(folderOrEarlier);
  }

  put(content: Uint8Array | string): string {
    return (this.#folder ?? this.#staged).put(content);
  }

  get(id: string): Buffer {
    return this.#staged.get(id);
  }

  /** From now on, what is stored goes to the run's folder. What was staged stays readable, and is not copied. */
  writeTo(folder: Blobs): void {
    this.#folder = folder;
  }
}
