const EXTENSIONS = {
  javascript: ["js", "mjs", "cjs", "jsx"],
  typescript: ["ts", "mts", "cts"],
  tsx: ["tsx"],
  python: ["py", "pyi"],
  go: ["go"],
  rust: ["rs"],
  java: ["java"],
  cpp: ["cpp", "cc", "cxx", "hpp", "hh", "hxx", "h", "c"],
} as const;

export type Language = keyof typeof EXTENSIONS;

const LANGUAGES = new Map<string, Language>(
  Object.entries(EXTENSIONS).flatMap(([language, list]) => list.map((end) => [end, language as Language] as const)),
);

/** The grammar for a file, by its name. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.get(extensionOf(path));
}

/** In lower case and without its dot; "" for a name that has none. */
export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
