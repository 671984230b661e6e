import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { decodeText } from "../../base/text.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";

/** A language and its package managers. */
export interface Ecosystem {
  sources: RegExp;
  /** How the package in this folder is installed and tested; `undefined` where the folder holds none. */
  commandsIn(folder: PackageFolder): PackageCommands | undefined;
}

export interface PackageCommands {
  setup?: string;
  /** The project declares no packages: setup only fetches the runner that `test` calls. */
  setupIsForRunner?: boolean;
  /** Runs before the tests, each time. */
  build?: string;
  /** Runs all the tests. */
  test: string;
  /** Commands to which test files can be added, best first; `test` by default. */
  narrowable?: string[];
}

/** One folder of a repository's files. Paths are from that folder. */
export class PackageFolder {
  constructor(
    readonly files: Tree,
    readonly blobs: Blobs,
    /** From the repository's root, which is ".". */
    readonly path: string,
  ) {}

  get isRoot(): boolean {
    return this.path === ".";
  }

  at(path: string): PackageFolder {
    return new PackageFolder(this.files, this.blobs, path);
  }

  /** This folder, and then each one above it. */
  upwards(): PackageFolder[] {
    return this.isRoot ? [this] : [this, ...this.at(posix.dirname(this.path)).upwards()];
  }

  pathTo(other: PackageFolder): string {
    return posix.relative(`/${this.path}`, `/${other.path}`) || ".";
  }

  has(name: string): boolean {
    return Object.hasOwn(this.files, posix.join(this.path, name));
  }

  list(pattern: RegExp): string[] {
    const prefix = this.isRoot ? "" : `${this.path}/`;
    const inside = Object.keys(this.files).flatMap((path) =>
      path.startsWith(prefix) ? path.slice(prefix.length) : [],
    );
    return inside.filter((path) => pattern.test(path));
  }

  /** "" where there is no such file. */
  text(name: string): string {
    const entry = this.files[posix.join(this.path, name)];
    return entry ? decodeText(this.blobs.get(entry.blob)) : "";
  }

  /** The value at these keys of a JSON or TOML file. A file that cannot be read is left for its installer to report. */
  value(name: string, ...keys: string[]): unknown {
    try {
      const data: unknown = name.endsWith(".json") ? JSON.parse(this.text(name)) : parseToml(this.text(name));
      return keys.reduce((inner, key) => Reflect.get(Object(inner), key), data);
    } catch {
      return undefined;
    }
  }

  keys(name: string, ...keys: string[]): string[] {
    return Object.keys(Object(this.value(name, ...keys)));
  }
}
