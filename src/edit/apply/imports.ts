import { keyOf, type Lines } from "../lines.js";
import type { Splice } from "./definitions.js";
import { keyOfPiece, type Piece } from "./source.js";

/** One entry of an import's list, such as `b as c`, and the name that it binds. */
interface Imported {
  module: string;
  entry: string;
  name: string;
}

/** What an import statement binds, in JavaScript, Python, Rust, Go or Java. */
export function importedBy(lines: Lines): Imported[] {
  const text = lines
    .map((line) => line.replace(/\s(?:#|\/\/).*|;\s*$/, ""))
    .join("\n")
    .trim();
  if (/^import\s*(?:\(|(?:\w+ )?"[^"]*"$)/.test(text) && !/\bfrom\b/.test(text)) {
    const entries = text.match(/(?:\b(?!import\b)\w+ )?"[^"]+"/g) ?? [];
    return entries.map((entry) => ({ module: "", entry, name: /^\w+|\w+(?="$)/.exec(entry)?.[0] ?? "" }));
  }
  const { module = "", list = "" } =
    [
      /^(?:import|const|let|var)\s(?:type\s)?(?<list>.*?)(?:from\s*|=\s*require\()["'](?<module>.*)["']\)?$/s,
      /^from\s+(?<module>\S+)\s+import\s(?<list>.*)$/s,
      /^(?:pub )?use\s+(?<module>[\w:]*)::(?<list>.*)$/s,
      /^import\s+(?<list>.*)$/s,
    ]
      .map((pattern) => pattern.exec(text)?.groups)
      .find(Boolean) ?? {};
  const entries = list.split(/[,{}()]/).flatMap((entry) => entry.trim() || []);
  return entries.map((entry) => ({ module, entry, name: /[\w$]+$/.exec(entry)?.[0] ?? "" }));
}

/** Adds the listed imports that the file lacks, and binds no name twice. `top` is where they go in a file with none. */
export function mergeImports(old: readonly Piece[], listed: readonly Piece[], top: number, isGo: boolean): Splice[] {
  const imports = old
    .filter(({ kind }) => kind === "import")
    .map((piece) => ({ piece, bound: importedBy(piece.lines) }));
  const keys = new Set(imports.map(({ piece }) => keyOfPiece(piece)));
  const known = new Set(imports.flatMap(({ bound }) => bound.map(({ module, entry }) => keyOf(`${module}:${entry}`))));
  const changed = new Map<Piece, Lines>();
  // A new import goes below the one that it is listed below.
  const added = new Map<number, string[]>();
  let at = imports.at(-1)?.piece.end ?? top;
  for (const piece of listed) {
    at = imports.find((other) => keyOfPiece(other.piece) === keyOfPiece(piece))?.piece.end ?? at;
    const bound = importedBy(piece.lines);
    const fresh = bound.filter(({ module, entry }) => !known.has(keyOf(`${module}:${entry}`)));
    if (
      keys.has(keyOfPiece(piece)) ||
      /^package\s/.test(piece.lines[0] ?? "") ||
      (bound.length > 0 && fresh.length === 0)
    )
      continue;
    keys.add(keyOfPiece(piece));
    const rebinds = ({ module, name }: Imported): boolean => module !== "" && bound.some((own) => own.name === name);
    const clashing = imports.filter((other) => other.bound.some(rebinds) && !changed.has(other.piece));
    const replaced = clashing.find((other) => other.bound.every(rebinds));
    for (const other of clashing) {
      const rest = other.bound.filter((own) => !rebinds(own)).map(({ entry }) => entry);
      const shortened = other.piece.lines
        .join("\n")
        .replace(/\{.*\}/s, (list) => `{ ${rest.filter((entry) => list.includes(entry)).join(", ")} }`);
      changed.set(other.piece, other === replaced ? piece.lines : rest.length === 0 ? [] : shortened.split("\n"));
    }
    const lines = isGo ? fresh.map(({ entry }) => `import ${entry}`) : piece.lines;
    if (!replaced) added.set(at, [...(added.get(at) ?? []), ...lines]);
  }
  const spaced = (lines: Lines): Lines => (imports.length > 0 ? lines : top === 0 ? [...lines, ""] : ["", ...lines]);
  return [
    ...[...changed].map(([{ start, end }, lines]) => ({ start, end, lines })),
    ...[...added].map(([line, lines]) => ({ start: line, end: line, lines: spaced(lines) })),
  ];
}
