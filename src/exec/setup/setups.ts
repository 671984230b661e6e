import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Blobs } from "../../schema/blobs.js";
import { treeId } from "../../schema/tree.js";
import { removeFolder, scratchFolder } from "../sandbox/scratch.js";
import type { Layout } from "../write-tree.js";
import type { Installation, SetupOrder } from "./install.js";
import { packagesKey } from "./packages-key.js";
import { WorkingCopy } from "./working-copy.js";

const MOST_IDLE_COPIES = 2 * availableParallelism();

/** Runs each setup once, and lends out copies of what it installed. */
export class Setups {
  readonly #byFiles = new Map<string, Promise<Installation>>();
  readonly #byPackages = new Map<string, Promise<Installation>>();
  readonly #idle: WorkingCopy[] = [];
  readonly #idleDownloads: string[] = [];

  constructor(
    readonly blobs: Blobs,
    readonly install: (order: SetupOrder) => Promise<Installation>,
  ) {}

  installation(order: SetupOrder): Promise<Installation> {
    const key = JSON.stringify([order.command, order.cwd, order.timeout, treeId(order.files)]);
    const installation = this.#byFiles.get(key) ?? this.#shareOrInstall(order);
    this.#byFiles.set(key, installation);
    return installation;
  }

  /** A copy that holds what was installed with the layout over it, and nothing of an earlier run. */
  async borrow(installation: Installation, layout: Layout): Promise<WorkingCopy> {
    const index = this.#idle.findLastIndex((copy) => copy.installed === installation);
    const [used] = index === -1 ? [] : this.#idle.splice(index, 1);
    const copy = used ?? new WorkingCopy(installation);
    try {
      await copy.reset(layout);
      return copy;
    } catch (error) {
      removeFolder(copy.folder);
      // The last run may have left its copy past mending.
      if (used) return this.borrow(installation, layout);
      throw error;
    }
  }

  giveBack(copy: WorkingCopy): void {
    this.#idle.push(copy);
    for (const oldest of this.#idle.splice(0, this.#idle.length - MOST_IDLE_COPIES)) removeFolder(oldest.folder);
  }

  async #shareOrInstall(order: SetupOrder): Promise<Installation> {
    const key = JSON.stringify([order.command, order.cwd, packagesKey(order.files, order.command, this.blobs)]);
    const earlier = this.#byPackages.get(key);
    const shared = earlier && (await earlier.catch(() => undefined));
    if (shared?.onlyPackages) return shared;
    const installation = this.#installWithDownloads(order);
    this.#byPackages.set(key, installation);
    return installation;
  }

  async #installWithDownloads(order: SetupOrder): Promise<Installation> {
    const downloads = this.#idleDownloads.pop() ?? scratchFolder("downloads-");
    try {
      return await this.install({ ...order, downloads });
    } finally {
      if (existsSync(downloads)) this.#idleDownloads.push(downloads);
    }
  }
}
