import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { type Blobs, blobId } from "../schema/blobs.js";
import { type Tree, treeText } from "../schema/tree.js";
import { languageOf } from "../syntax/languages.js";
import { type Mutant, mutants } from "../syntax/mutants.js";
import { loadSyntax, type Syntax } from "../syntax/parser.js";
import { pick } from "./draft.js";
import { isOwnCode, isTestFile } from "./file-roles.js";

export interface Candidate extends Mutant {
  path: string;
}

interface Source {
  path: string;
  text: string;
  /** Found when the file first has its turn. */
  left?: Mutant[];
  tried: number;
  kept: number;
}

/** Characters. A longer file is generated, or too long for a prompt. */
const LONGEST_FILE = 200_000;

/** A project's mutants in an order that the seed fixes. Files take turns, and those that the tests miss get fewer. */
export class MutantOrder {
  private constructor(
    readonly sources: Source[],
    readonly syntax: Syntax,
    readonly seed: number,
  ) {}

  static async of(files: Tree, { seed, edit }: { seed: number; edit?: string[] }, blobs: Blobs): Promise<MutantOrder> {
    const paths = Object.keys(files);
    const holds = (place: string, path: string): boolean =>
      place === path || ((place === "." || path.startsWith(`${place}/`)) && !isTestFile(path));
    const unknown = edit?.find((place) => !paths.some((path) => holds(place, path)));
    if (unknown) throw new UserError(`--edit names ${unknown}, which holds no code.${didYouMean(unknown, paths)}`);
    const chosen = (path: string): boolean => (edit ? edit.some((place) => holds(place, path)) : isOwnCode(path));
    const code = pick(files, (path) => chosen(path) && !isTestFile(path) && languageOf(path) !== undefined);
    const sources = Object.entries(treeText(code, blobs)).flatMap(([path, text]) =>
      text.length > LONGEST_FILE ? [] : { path, text, tried: 0, kept: 0 },
    );
    if (sources.length === 0) {
      throw new UserError(
        "There is no code to plant a bug in. Name JavaScript, TypeScript, Python, Go, Rust, Java or C++ files with --edit.",
      );
    }
    const syntax = await loadSyntax(Object.keys(code));
    return new MutantOrder(
      shuffled(sources, seed, ({ path }) => path),
      syntax,
      seed,
    );
  }

  next(): Candidate | undefined {
    const turn = ({ tried, kept }: Source): number => 2 * tried - kept;
    for (const source of this.sources.toSorted((a, b) => turn(a) - turn(b))) {
      const { path } = source;
      source.left ??= shuffled(mutantsOf(source, this.syntax), this.seed, (each) => `${each.line}${each.description}`);
      const mutant = source.left.pop();
      if (!mutant) continue;
      source.tried += 1;
      return { ...mutant, path };
    }
    return undefined;
  }

  /** Two bugs on one line would be much the same scenario. */
  keep({ path, line }: Candidate): void {
    const source = this.sources.find((each) => each.path === path);
    if (!source) return;
    source.kept += 1;
    source.left = source.left?.filter((mutant) => mutant.line !== line);
  }
}

/** Rust keeps unit tests at the end of the file that they test. */
function mutantsOf({ path, text }: Source, syntax: Syntax): Mutant[] {
  const tests = text.split("\n").findIndex((line) => line.startsWith("#[cfg(test)]"));
  return mutants(path, text, syntax).filter(({ line }) => tests === -1 || line <= tests);
}

function shuffled<Item>(items: Item[], seed: number, nameOf: (item: Item) => string): Item[] {
  const ranked = items.map((item) => ({ item, rank: blobId(`${seed} ${nameOf(item)}`) }));
  return ranked.sort((a, b) => a.rank.localeCompare(b.rank, "en")).map(({ item }) => item);
}
