import type { Check } from "../../../schema/outcome.js";
import { applyChanges } from "../../../schema/tree.js";
import { codeScorer } from "../code/scorer.js";
import type { Scorer } from "../scorer.js";
import { share } from "../share.js";
import { countExplicitRules } from "./explicit-rules.js";
import { contractOptions } from "./options.js";
import { survivingBugs } from "./own-tests.js";

/** Passes or fails a system by the hidden tests alone, and grades it four ways, each by running something. */
export const contractScorer: Scorer = {
  async evaluate(files, tools, graded) {
    const hidden = await codeScorer.evaluate(files, tools);
    const traps = tagged(hidden.checks, "trap");
    const scores = {
      "traps handled": sharePassed(traps),
      "stated rules enforced": sharePassed(tagged(hidden.checks, "stated")),
    };
    const lists = { "traps missed": traps.filter((check) => !check.passed).map((check) => check.name) };
    if (!graded) return { ...hidden, scores, lists };

    const [surviving, explicit] = await Promise.all([survivingBugs(files, tools), countExplicitRules(files, tools)]);
    const planted = Object.keys(tools.scenario.bugs).length;
    return {
      ...hidden,
      scores: {
        ...scores,
        "bugs caught by own tests": share(planted - surviving.length, planted),
        "rules made explicit (described)": explicit,
      },
      lists: { ...lists, "surviving bugs": surviving },
    };
  },

  async validate(tools) {
    const { scenario } = tools;
    const { tests } = contractOptions(scenario);
    const solved = applyChanges(scenario.files, scenario.reference);
    const { checks } = await codeScorer.evaluate(solved, tools);
    const problems = ["trap", "stated"]
      .filter((tag) => tagged(checks, tag).length === 0)
      .map((tag) => `no check is tagged [${tag}], so its score would always be 0.`);
    if (Object.keys(scenario.bugs).length === 0)
      problems.push("no bug is planted, so tests cannot be graded. Add one in bugs/.");
    if (!solved[tests]) return [...problems, `the reference has no tests of its own. Add reference/${tests}.`];
    const surviving = await survivingBugs(solved, tools);
    return [
      ...(await codeScorer.validate(tools)),
      ...problems,
      ...surviving.map((bug) => `the reference's own tests (${tests}) miss the planted bug ${bug}.`),
    ];
  },
};

function tagged(checks: Check[], tag: string): Check[] {
  return checks.filter((check) => check.tags.includes(tag));
}

function sharePassed(checks: Check[]): number {
  return share(checks.filter((check) => check.passed).length, checks.length);
}
