/** The items under each key, both in the order first met. An item with several keys is under each. */
export function groupBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Key | Key[]): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const keys = keysOf(item);
    for (const key of Array.isArray(keys) ? new Set(keys) : [keys]) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}

/** Sums up each group, under its key. */
export function summarize<Key, Item, Value>(
  groups: Map<Key, Item[]>,
  sumUp: (items: Item[], key: Key) => Value,
): Record<string, Value> {
  return Object.fromEntries([...groups].map(([key, items]) => [String(key), sumUp(items, key)]));
}

/** Tags and scores are the user's words, and one may be `constructor`. */
export function lookUp<Value>(record: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** How often each word occurs, the most frequent first. */
export function countEach(words: Iterable<string>): { name: string; count: number }[] {
  return [...groupBy(words, (word) => word)]
    .map(([name, same]) => ({ name, count: same.length }))
    .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Every pair once, as `[later, earlier]`. */
export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((earlier, index) => items.slice(index + 1).map((later): [Item, Item] => [later, earlier]));
}

/** One key for several names, whatever characters they hold. */
export function keyOf(...names: (string | number | undefined)[]): string {
  return JSON.stringify(names);
}

/** The first few, and how many more there are. */
export function shortList(items: readonly string[], most: number): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
