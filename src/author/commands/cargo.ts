import type { Ecosystem } from "./ecosystem.js";

export const cargo: Ecosystem = {
  sources: /\.rs$/,
  commandsIn(folder) {
    if (!folder.has("Cargo.toml")) return undefined;
    return {
      // Building the tests compiles the dependencies once. The starting code need not compile.
      setup: "cargo fetch && { cargo test --no-run --tests || true; }",
      test: "cargo test --offline --no-fail-fast --tests",
      narrowable: ["cargo test --offline --no-fail-fast"],
    };
  },
};
