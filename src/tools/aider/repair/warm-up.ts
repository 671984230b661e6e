import { answerHook } from "./hook.js";

const SAMPLES = {
  "a.py": "def total(items):\n    price = sum(items)\n    return price\n",
  "a.js": "function total(items) {\n  const price = sum(items);\n  return price;\n}\n",
  "a.ts": "function total(items: Item[]) {\n  const price = sum(items);\n  return price;\n}\n",
};

/** Repairs a few made-up replies while Aider starts, so that the first real one does not wait for code to load. */
export async function warmUp(): Promise<void> {
  for (const [path, text] of Object.entries(SAMPLES)) {
    const search = text.replace("total", "totl");
    const replace = search.replace("sum", "add");
    const question = {
      reply: `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`,
      format: "diff",
      task: "",
      files: { [path]: text },
      editable: [path],
      readOnly: [],
      earlier: [],
      unaided: { outcome: "rejected", changes: {} },
      tokens: 0,
    };
    await answerHook(Buffer.from(JSON.stringify(question)));
  }
}
