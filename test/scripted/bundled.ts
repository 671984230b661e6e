import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import type { Scenario } from "../../src/schema/scenario.js";

export const blobs = memoryBlobs();

export const scenarios: Scenario[] = [];
for (const location of findScenarios([])) scenarios.push(await loadScenario(location, blobs));

export const edits = scenarios.filter(({ suite }) => suite === "edits");
