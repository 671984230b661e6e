import { defineConfig } from "vitest/config";

/** Tests that need more than Node, git and Python, or that take long. Only `npm run test:all` runs them. */
const FULL = "test/**/*.full.test.ts";
const FIXTURES = "test/**/fixtures/**";

export default defineConfig({
  test: {
    globalSetup: "test/support/install-aider.ts",
    // These only catch hangs: speed is measured by `npm run bench`, never by a test.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [FULL, FIXTURES] } },
      { extends: true, test: { name: "full", include: [FULL], exclude: [FIXTURES] } },
    ],
  },
});
