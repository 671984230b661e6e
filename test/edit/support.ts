import { readReply } from "../../src/edit/read.js";
import type { ReplyContext } from "../../src/edit/types.js";

export const lines = (...texts: string[]) => texts.map((text) => `${text}\n`).join("");

export const fenced = (name: string, code: string, language = "") => `${name}\n\`\`\`${language}\n${code}\`\`\`\n`;

export const markers = (search: string, replace: string) =>
  `<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;

export const block = (name: string, search: string, replace: string) => fenced(name, markers(search, replace));

/** Every file is in the chat, unless the options say otherwise. */
export function contextOf(
  files: Record<string, string>,
  reply: string,
  options: Partial<ReplyContext> = {},
): ReplyContext {
  return { reply, cutOff: false, format: "diff", files, editable: Object.keys(files), readOnly: [], ...options };
}

export async function read(files: Record<string, string>, reply: string, options: Partial<ReplyContext> = {}) {
  const analysis = await readReply(contextOf(files, reply, options));
  return { ...analysis, causes: analysis.blocks.flatMap(({ causes }) => causes) };
}

/** The text with each piece swapped for the one after it. A piece that is not there is a mistake in the test. */
export function swap(text: string, ...pieces: string[]): string {
  const [old, fresh, ...rest] = pieces;
  if (old === undefined) return text;
  if (!text.includes(old)) throw new Error(`The text has no ${JSON.stringify(old)}.`);
  return swap(
    text.replace(old, () => fresh),
    ...rest,
  );
}

export const SUBTOTAL = lines(
  "export function subtotal(items) {",
  "  let sum = 0;",
  "  for (const item of items) {",
  "    sum += item.price;",
  "  }",
  "  return sum;",
  "}",
);
export const LABEL = lines(
  "export function label(count) {",
  "  // Shown beside the basket icon.",
  "  if (count < 1) {",
  '    return "empty";',
  "  }",
  "",
  '  return count + " items";',
  "}",
);
export const TOTAL = lines("export function total(items) {", "  return round(subtotal(items) * (1 + rate()), 2);", "}");
export const ROUND = lines("function round(value, digits) {", "  return Number(value.toFixed(digits));", "}");
export const IMPORT = lines('import { rate } from "./tax.js";');
export const CART = [IMPORT, SUBTOTAL, LABEL, TOTAL, ROUND].join("\n");

export const ACCOUNT = lines(
  '"""Accounts."""',
  "",
  "from decimal import Decimal",
  "",
  "LIMIT = 100",
  "",
  "",
  "class Account:",
  '    """One balance."""',
  "",
  "    def __init__(self, owner):",
  "        self.owner = owner",
  "        self.balance = Decimal(0)",
  "",
  "    def deposit(self, amount):",
  "        if amount <= 0:",
  '            raise ValueError("not positive")',
  "        self.balance += amount",
  "",
  "    def withdraw(self, amount):",
  "        if amount > LIMIT:",
  '            raise ValueError("over the limit")',
  "        self.balance -= amount",
  "        return self.balance",
  "",
  "",
  "def describe(account):",
  '    return f"{account.owner}: {account.balance}"',
  "",
  "",
  'if __name__ == "__main__":',
  '    print(describe(Account("me")))',
);

export const STATS = lines(
  "def total(xs):",
  "    result = 0",
  "    for x in xs[1:]:",
  "        result += x",
  "    return result",
  "",
  "",
  "def average(xs):",
  "    return total(xs) / len(xs)",
);
export const OLD_LOOP = "    for x in xs[1:]:\n";
export const NEW_LOOP = "    for x in xs:\n";
export const FIXED_STATS = swap(STATS, OLD_LOOP, NEW_LOOP);
export const FIXED_TOTAL = FIXED_STATS.slice(0, FIXED_STATS.indexOf("\n\n") + 1);
