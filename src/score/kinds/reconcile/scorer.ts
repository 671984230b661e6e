import { failedNames } from "../code/hidden-tests.js";
import { codeScorer } from "../code/scorer.js";
import type { Scorer } from "../scorer.js";
import { share } from "../share.js";
import { plantedFaults } from "./faults.js";

/** Judges code that starts with planted faults: which of them an answer mends, and what it breaks that worked. */
export const reconcileScorer = {
  async evaluate(files, tools) {
    const evaluation = await codeScorer.evaluate(files, tools);
    const { faults, working } = await plantedFaults(tools);
    const failed = new Set(failedNames(evaluation.checks));
    const left = faults.filter(({ checks }) => checks.some((name) => failed.has(name)));
    const broken = working.filter((name) => failed.has(name));
    return {
      ...evaluation,
      scores: {
        "faults mended": share(faults.length - left.length, faults.length),
        "working behaviour broken": share(broken.length, working.length),
      },
      lists: { "faults left": left.map(({ name }) => name), "checks broken": broken },
    };
  },

  async validate(tools) {
    const { faults, unexplained } = await plantedFaults(tools);
    const absent = faults.filter(({ checks }) => checks.length === 0);
    const shared = faults.flatMap(({ checks }) => checks).filter((name, index, all) => all.indexOf(name) !== index);
    return [
      ...(await codeScorer.validate(tools)),
      ...(faults.length === 0 ? ["no fault is planted. Add each to the starting code, and alone to bugs/."] : []),
      ...absent.map(({ name }) => `the starting code does not show the fault bugs/${name}.`),
      ...shared.map((name) => `two faults fail "${name}", so mending only one of them would go unscored.`),
      ...unexplained.map((name) => `the starting code fails "${name}", which no fault in bugs/ does.`),
    ];
  },
} satisfies Scorer;
