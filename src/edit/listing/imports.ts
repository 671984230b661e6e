import { keyOf } from "../document.js";
import type { Splice } from "./definitions.js";
import { keyOfPiece, type Piece } from "./source.js";

export interface Import {
  /** What it imports from; "" where the statement names nothing else. */
  module: string;
  /** The entries of its list, as written. */
  entries: string[];
  /** The names that it binds. */
  names: string[];
}

export function importOf(texts: readonly string[]): Import {
  const text = texts
    .map((line) => line.replace(/\s(?:#|\/\/).*/, ""))
    .join("\n")
    .trim()
    .replace(/;$/, "");
  const of = (module: string, list: string): Import => {
    const entries = list
      .split(/[,{}()]/)
      .map((entry) => entry.trim())
      .filter(Boolean);
    return { module, entries, names: entries.flatMap((entry) => /[\w$]+$/.exec(entry)?.[0] ?? []) };
  };
  const [, list, module] =
    /^(?:import|const|let|var)\s(.*?)(?:from\s*|=\s*require\()["'](.*)["']\)?$/s.exec(text) ?? [];
  if (list !== undefined && module !== undefined) return of(module, list.replace(/^type\s/, ""));
  const python = /^from\s+(\S+)\s+import\s(.*)$/s.exec(text);
  if (python) return of(python[1] ?? "", python[2] ?? "");
  const rust = /^(?:pub )?use\s+([\w:]*)::(.*)$/s.exec(text);
  if (rust) return of(rust[1] ?? "", rust[2] ?? "");
  if (/^import\s*(?:\(|(?:\w+ )?")/.test(text)) {
    const entries = text.match(/(?:\b(?!import\b)\w+ )?"[^"]+"/g) ?? [];
    return { module: "", entries, names: entries.flatMap((entry) => /^\w+|\w+(?="$)/.exec(entry)?.[0] ?? []) };
  }
  const plain = /^import\s+(.*)$/s.exec(text)?.[1];
  return plain ? of("", plain) : { module: "", entries: [], names: [] };
}

/** Adds the listed imports that the file lacks, and binds no name twice. `top` is where they go in a file with none. */
export function mergeImports(old: readonly Piece[], listed: readonly Piece[], top: number, isGo: boolean): Splice[] {
  const imports = old.filter(({ kind }) => kind === "import").map((piece) => ({ piece, ...importOf(piece.texts) }));
  const keys = new Set(imports.map(({ piece }) => keyOfPiece(piece)));
  const at = imports.at(-1)?.piece.end ?? top;
  const splices = new Map<Piece, Splice>();
  const added: string[] = [];
  for (const piece of listed) {
    const { module, entries, names } = importOf(piece.texts);
    if (keys.has(keyOfPiece(piece)) || /^package\s/.test(piece.texts[0] ?? "")) continue;
    keys.add(keyOfPiece(piece));
    const fresh = entries.filter(
      (entry) =>
        !imports.some((other) => other.module === module && other.entries.some((own) => keyOf(own) === keyOf(entry))),
    );
    if (entries.length > 0 && fresh.length === 0) continue;
    if (isGo) {
      added.push(...fresh.map((entry) => `import ${entry}`));
      continue;
    }
    const clashing = imports.filter((other) => module !== "" && other.names.some((name) => names.includes(name)));
    const [same] = clashing.filter(
      (other) => other.names.every((name) => names.includes(name)) && !splices.has(other.piece),
    );
    if (same) splices.set(same.piece, { start: same.piece.start, end: same.piece.end, texts: piece.texts });
    else added.push(...piece.texts);
    for (const other of clashing.filter((one) => !splices.has(one.piece))) {
      const rest = other.entries.filter((_, index) => !names.includes(other.names[index] ?? ""));
      const text = other.piece.texts.join("\n");
      const texts =
        rest.length === 0
          ? []
          : text
              .replace(
                /\{.*\}/s,
                () => `{ ${rest.filter((entry) => text.indexOf(entry, text.indexOf("{")) >= 0).join(", ")} }`,
              )
              .split("\n");
      splices.set(other.piece, { start: other.piece.start, end: other.piece.end, texts });
    }
  }
  const spaced = imports.length > 0 ? added : at === 0 ? [...added, ""] : ["", ...added];
  return [...splices.values(), ...(added.length > 0 ? [{ start: at, end: at, texts: spaced }] : [])];
}
