import { join } from "node:path";
import { folderWith } from "./folders.js";

// A small scenario whose right and wrong answers are known. It needs two changes, so that one can be lost alone.
export const CART = `import { rate } from "./tax.js";

export function subtotal(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function total(items) {
  return subtotal(items) * (1 + rate());
}

export function label(count) {
  // Shown beside the basket's icon.
  return String(count).concat(" items");
}
`;

export type Change = [search: string, replace: string];

export const QUANTITY: Change = ["    sum += item.price;", "    sum += item.price * item.quantity;"];
export const WRONG_QUANTITY: Change = [QUANTITY[0], "    sum += item.price + item.quantity;"];
export const LABEL: Change = [
  '  return String(count).concat(" items");',
  '  return count === 1 ? "1 item" : String(count).concat(" items");',
];

export function changed(...changes: Change[]): string {
  return changes.reduce((text, [search, replace]) => text.split(search).join(replace), CART);
}

export const SOLVED = changed(QUANTITY, LABEL);

export function block([search, replace]: Change, path = "src/cart.js"): string {
  return `${path}\n\`\`\`js\n<<<<<<< SEARCH\n${search}${search && "\n"}=======\n${replace}\n>>>>>>> REPLACE\n\`\`\`\n`;
}

/** The same change with a space at the end of SEARCH, which Aider does not match. */
export function missing([search, replace]: Change): Change {
  return [`${search} `, replace];
}

export function listing(text: string, path = "src/cart.js"): string {
  return `${path}\n\`\`\`js\n${text}\`\`\`\n`;
}

export const RIGHT_BLOCKS = block(QUANTITY) + block(LABEL);

/** The right answer, in the form that the request asks for. */
export function rightAnswer(chat: { messages: { content: string }[] }): string {
  return chat.messages.some(({ content }) => content.includes("<<<<<<< SEARCH")) ? RIGHT_BLOCKS : listing(SOLVED);
}

export const CART_FILES = {
  "scenario.yaml":
    "repo: ./repo\ntask: Make the cart follow the spec.\nedit: [src/cart.js]\ntest:\n  command: node check.mjs\n  report: tap\n",
  "spec.md": "# Cart\n\nThe subtotal counts quantities. One item is labelled `1 item`.\n",
  "repo/package.json": '{ "type": "module" }\n',
  "repo/src/cart.js": CART,
  "repo/src/tax.js": "export function rate() {\n  return 0.2;\n}\n",
  "reference/src/cart.js": SOLVED,
  "bugs/adds/src/cart.js": changed(WRONG_QUANTITY, LABEL),
  "tests/check.mjs": `import { label, subtotal } from "./src/cart.js";
const check = (name, passed) => console.log(passed ? "ok" : "not ok", "-", name);
check("[happy] counts quantities", subtotal([{ price: 2, quantity: 3 }]) === 6);
check("[edge] one item", label(1) === "1 item");
check("[happy] two items", label(2) === "2 items");
`,
};

/** A working folder with the scenario at `shop/cart`. `changes` are laid over the scenario's files. */
export function cartProject(changes: Record<string, string> = {}, beside: Record<string, string> = {}): string {
  const files = Object.entries({ ...CART_FILES, ...changes }).map(([path, text]) => [join("shop/cart", path), text]);
  return folderWith({ ...Object.fromEntries(files), ...beside });
}
