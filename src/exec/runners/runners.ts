import { cargoTest } from "./cargo-test.js";
import { goTest } from "./go-test.js";
import { jest } from "./jest.js";
import { mocha } from "./mocha.js";
import { nodeTest } from "./node-test.js";
import { pytest } from "./pytest.js";
import type { TestRunner } from "./test-runner.js";
import { unittest } from "./unittest.js";
import { vitest } from "./vitest.js";

export const TEST_RUNNERS: readonly TestRunner[] = [pytest, unittest, jest, vitest, mocha, nodeTest, goTest, cargoTest];
