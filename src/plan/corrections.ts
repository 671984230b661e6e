import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { findScenarios, type Location } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import type { Blobs } from "../schema/blobs.js";
import type { Manifest } from "../schema/run.js";
import { type Scenario, scenarioId } from "../schema/scenario.js";
import { readScenario, writeScenario } from "../store/scenarios.js";
import { differencesOf } from "./differences.js";

type Planned = Manifest["scenarios"][number];

/**
 * The run's scenarios, with those at `paths` in the place of their namesakes. A change to anything that the model was
 * shown is refused, since the saved replies would then answer another question.
 */
export async function correctScenarios(
  manifest: Manifest,
  paths: string[],
  blobs: Blobs,
  logger: Logger,
): Promise<Planned[]> {
  const locations = findScenarios(paths);
  const pairs = manifest.scenarios.map((planned) => ({ planned, location: locate(planned, locations, manifest) }));
  const strangers = locations.filter((location) => !pairs.some((pair) => pair.location === location));
  if (strangers.length === locations.length) {
    const names = manifest.scenarios.slice(0, 8).map(scenarioId).join(", ");
    throw new UserError(`${paths.join(", ")} holds none of the run's scenarios, such as ${names}.`);
  }
  if (strangers.length > 0) logger.note(`Not in the run, and passed over: ${strangers.map(scenarioId).join(", ")}.`);
  const scenarios: Planned[] = [];
  const refused: string[] = [];
  for (const { planned, location } of pairs) {
    const { suite, name, prompts } = planned;
    const now = location
      ? writeScenario({ ...(await loadScenario(location, blobs, logger.note)), suite, name }, blobs)
      : planned;
    scenarios.push({ ...now, prompts });
    const [before, after] = [planned, now].map(({ blob }) =>
      asShown(readScenario(blobs, blob), prompts, manifest.testLoop),
    );
    refused.push(...differencesOf(before, after).map((difference) => `${scenarioId(planned)}: ${difference}`));
  }
  if (refused.length === 0) return scenarios;
  throw new UserError(
    `The prompt or the starting files have changed, so the saved replies no longer answer them:\n  ${refused.slice(0, 10).join("\n  ")}\nCorrect only the tests, or start a new run.`,
  );
}

/** A copy in another folder has another suite, and a run's only scenario may have been copied under any name. */
function locate(planned: Planned, locations: Location[], { scenarios }: Manifest): Location | undefined {
  const exact = locations.find((location) => scenarioId(location) === scenarioId(planned));
  if (exact) return exact;
  if (scenarios.length === 1 && locations.length === 1) return locations[0];
  const named = ({ name }: { name: string }): boolean => name === planned.name;
  return locations.filter(named).length === 1 && scenarios.filter(named).length === 1
    ? locations.find(named)
    : undefined;
}

function asShown(
  { kind, files, read, answerFile, prompts, test }: Scenario,
  used: string[],
  testLoop: boolean,
): unknown {
  const shown = prompts.flatMap(({ name, documents, steps }) =>
    used.includes(name) ? [[name, { documents, steps }]] : [],
  );
  return {
    kind,
    files,
    read,
    answerFile,
    prompts: Object.fromEntries(shown),
    test: { visible: testLoop && test.visible },
  };
}
