import { expect, test } from "vitest";
import { playCase } from "../../scripts/reply-cases.js";
import { openTrialRunner } from "../support/trial-runner.js";
import { CASES, expectedVerdicts } from "./cases.js";

const { runner } = await openTrialRunner();

test.each(CASES)("$id, through real Aider: $why", async (one) => {
  const { scoring } = await playCase(one, runner);
  expect(expectedVerdicts(one)).toContain(scoring.verdict);
  const lost = scoring.rounds.filter(({ effect }) =>
    ["misapplied", "partial", "rejected", "dropped"].includes(effect ?? ""),
  );
  for (const round of lost)
    expect(round).toMatchObject({ causes: expect.arrayContaining([expect.any(String)]), blame: expect.any(String) });
});
