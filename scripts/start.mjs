// `npm start` runs a demonstration, and `npm start -- ARGS` any command.
import "./prepare.mjs";

const DEMONSTRATION = [
  "storefront-discount-cap",
  "storefront-tax-rates",
  "docsmith-nested-fences",
  "rota-merge-ranges",
  "ledger-journal-quoting",
  "logsift-percentiles",
];

// npm has moved to the package's folder, and paths are meant from where it was called.
process.chdir(process.env.INIT_CWD ?? ".");
process.env.PATCHBENCH_COMMAND = "npm start --";
if (process.argv.length === 2) {
  process.argv.push("run", ...DEMONSTRATION, "-m", "scripted/sloppy", "--arm", "aider:diff,raw", "--samples", "2");
  process.once("beforeExit", () => {
    console.log(
      "\nThat model was scripted. For a real one:\n  npm start -- run -m ollama_chat/qwen2.5-coder:32b --arm aider:diff,raw",
    );
  });
}
await import(new URL("../dist/cli/main.js", import.meta.url).href);
