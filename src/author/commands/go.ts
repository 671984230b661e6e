import type { Ecosystem } from "./ecosystem.js";

/** `go vet` is a linter, and a newer one refuses old code. */
const TEST = "go test -vet=off";

export const go: Ecosystem = {
  sources: /\.go$/,
  commandsIn(folder) {
    if (!folder.has("go.mod")) return undefined;
    // Building the tests fills the build cache, the standard library included. The starting code need not compile.
    return { setup: `go mod download && { ${TEST} -exec=true ./... || true; }`, test: `${TEST} ./...` };
  },
};
