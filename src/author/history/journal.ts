import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { decodeText } from "../../base/text.js";
import { blobId } from "../../schema/blobs.js";
import type { Reason } from "./reasons.js";

export const JOURNAL_FILE = "passed-over.json";

/** The reasons that took a run of the tests to find, and that would be found again. A setup may fail only for now. */
const lastingSchema = z.enum(["fails-after", "passes-before", "invalid"]);
const journalSchema = z.object({ flags: z.string(), commits: z.record(z.string(), lastingSchema) });

/** The commits that an earlier walk with the same flags passed over, so that a resumed walk need not test them again. */
export class Journal {
  readonly #path: string;
  readonly #content: z.infer<typeof journalSchema>;

  constructor(suiteFolder: string, flags: unknown) {
    this.#path = join(suiteFolder, JOURNAL_FILE);
    const fresh = { flags: blobId(JSON.stringify(flags)), commits: {} };
    const earlier = read(this.#path);
    this.#content = earlier?.flags === fresh.flags ? earlier : fresh;
  }

  reasonFor(commit: string): Reason | undefined {
    return this.#content.commits[commit];
  }

  add(commit: string, reason: Reason): void {
    const lasting = lastingSchema.safeParse(reason);
    if (lasting.success) this.#content.commits[commit] = lasting.data;
  }

  save(): void {
    writeFileAtomic.sync(this.#path, `${JSON.stringify(this.#content, null, 2)}\n`);
  }
}

/** A damaged journal costs only time. */
function read(path: string): z.infer<typeof journalSchema> | undefined {
  try {
    return existsSync(path) ? journalSchema.parse(JSON.parse(decodeText(readFileSync(path)))) : undefined;
  } catch {
    return undefined;
  }
}
