/** Replaces each of this machine's paths by the name that stands for it, so that stored text is the same anywhere. */
export function redactHostPaths(text: string, names: Readonly<Record<string, string>>): string {
  // A folder inside another must be replaced first.
  const longestFirst = Object.entries(names).sort(([a], [b]) => b.length - a.length);
  let redacted = text;
  for (const [path, name] of longestFirst) {
    if (path !== "") redacted = redacted.split(path).join(name);
  }
  return redacted;
}
