import { memoryBlobs } from "../../src/record/blobs.js";
import type { Scenario } from "../../src/record/scenario.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";

export const blobs = memoryBlobs();

export const scenarios: Scenario[] = [];
for (const location of findScenarios([])) scenarios.push(await loadScenario(location, blobs));

export const edits = scenarios.filter(({ suite }) => suite === "edits");
