import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import type { BaseFormat } from "../schema/vocabulary.js";
import type { FileChange } from "../scripted/change.js";
import { draftOf, isListing } from "../scripted/draft.js";
import { EVERY, type Fault } from "../scripted/faults/fault.js";
import { AMBIGUOUS, NOT_IN_FILE } from "../scripted/faults/state.js";
import { FAULTS, type Injection, inject, injectionsOf, LAYERS } from "../scripted/faults.js";
import { type Random, seeded } from "../scripted/random.js";
import type { FollowUp } from "./follow-ups.js";
import { chatOf, type Script } from "./script.js";
import { splitChanges } from "./split.js";

/** The chances that a trial carries a planted bug, further faults, and a first reply that only asks for a file. */
const BUG = 0.45;
const STACKED = 0.4;
const ASKS_FIRST = 0.04;
/** Draws of a scenario and a format before a wording is given up as fitting none. */
const ATTEMPTS = 120;
/** A fault comes up once a lap for each so many of its wordings. */
const WORDINGS_A_TURN = 6;

const FOLLOW_UP_DRAWS: FollowUp[] = [
  ...(["none", "none", "none", "mend", "repeat", "repeat"] as const),
  ...(["new-fault", "other-solution", "stale", "rest"] as const),
];

/** Scripts without end. They go through every fault lap by lap, so that a short run still meets each. */
export function* scripts(scenarios: readonly Scenario[], seed: number, blobs: Blobs): Generator<Script> {
  const usable = scenarios.filter((scenario) => onePrompt(scenario).length > 0);
  if (usable.length === 0) throw new UserError("selftest needs a scenario with a prompt of one step, and found none.");
  const random = seeded(seed, "order");
  const wordings = new Map(FAULTS.map((fault) => [fault, random.shuffled(injectionsOf(fault))]));
  const turns = [undefined, ...FAULTS].flatMap((fault) =>
    Array.from({ length: Math.ceil((fault ? injectionsOf(fault).length : 1) / WORDINGS_A_TURN) }, () => fault),
  );
  for (let number = 1; ; ) {
    const lapStart = number;
    for (const fault of random.shuffled(turns)) {
      const waiting = (fault && wordings.get(fault)) ?? [undefined];
      const script = nextScript(waiting, { number, seed }, usable, blobs);
      if (!script) continue;
      number += 1;
      yield script;
    }
    if (number === lapStart) throw new UserError("selftest needs a scenario whose reference changes a file.");
  }
}

type Place = Pick<Script, "number" | "seed">;

/** Takes the next wording that fits a scenario, and sends it to the back of the line. One that fits none is dropped. */
function nextScript(
  waiting: (Injection | undefined)[],
  place: Place,
  scenarios: Scenario[],
  blobs: Blobs,
): Script | undefined {
  const random = seeded(place.seed, place.number, waiting[0]?.wording ?? "");
  const stacked = random.chance(STACKED);
  while (waiting.length > 0) {
    const main = waiting.shift();
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      const format = random.pick(main?.fault.formats ?? EVERY);
      const more = main && stacked && attempt < ATTEMPTS / 2 ? companions(main.fault, format, random) : [];
      const script = scriptFor(random.pick(scenarios), format, main ? [main, ...more] : [], random, blobs);
      if (!script) continue;
      waiting.push(main);
      return { ...place, ...script };
    }
  }
  return undefined;
}

/** One to three faults of other layers. */
function companions(main: Fault, format: BaseFormat, random: Random): Injection[] {
  const { extent, characters, spacing, encoding, envelope, prose } = LAYERS;
  // A quotation that is made up, or fits several places, could not show how its text was distorted.
  const layers: Fault[][] = [
    ...(main === NOT_IN_FILE || main === AMBIGUOUS ? [] : [extent, characters, spacing, encoding]),
    envelope,
    prose,
  ];
  const open = layers
    .filter((layer) => !layer.includes(main))
    .map((layer) => layer.filter((fault) => fault.formats.includes(format)))
    .filter((layer) => layer.length > 0);
  const chosen = random.shuffled(open).slice(0, 1 + random.below(3));
  return chosen.map((layer) => random.pick(injectionsOf(random.pick(layer))));
}

function scriptFor(
  scenario: Scenario,
  format: BaseFormat,
  injections: Injection[],
  random: Random,
  blobs: Blobs,
): Omit<Script, keyof Place> | undefined {
  const { name: prompt, steps } = random.pick(onePrompt(scenario));
  const chat = chatOf({ scenario, prompt, format }, scenario.files, steps[0]?.edit ?? [], blobs);
  // The format says that an ambiguous block means its first match, so only passing tests can show another intent.
  const ambiguous = injections.some(({ fault }) => fault === AMBIGUOUS);
  const bugs = Object.keys(scenario.bugs).sort();
  const drawn = bugs.length > 0 ? random.pick(bugs) : undefined;
  const bug = !ambiguous && random.chance(BUG) ? drawn : undefined;
  const buggy = { ...scenario.reference, ...(drawn === undefined ? {} : scenario.bugs[drawn]) };
  const [solution, rival] = bug === undefined ? [scenario.reference, buggy] : [buggy, scenario.reference];

  const followUp = format === "raw" ? "none" : random.pick<FollowUp>(ambiguous ? ["none", "mend"] : FOLLOW_UP_DRAWS);
  const all = chat.changesTo(solution);
  if (followUp === "rest" && isListing(chat)) return undefined;
  const [changes, heldBack]: FileChange[][] = followUp === "rest" ? splitChanges(all, random) : [all, []];
  if (!changes?.length || !heldBack) return undefined;
  const first = inject(draftOf(changes, chat, random), injections, { chat, rival: chat.changesTo(rival), random });
  if (!first || (followUp === "rest" && first.changes !== changes)) return undefined;

  const askable = chat.outside.filter((path) => path.includes("/"));
  const asks = format !== "raw" && askable.length > 0 && random.chance(ASKS_FIRST);
  const asksFor = asks ? random.pick(askable) : undefined;
  return { scenario, prompt, format, bug, solution, rival, injections, asksFor, first, heldBack, followUp };
}

function onePrompt({ prompts }: Scenario): Scenario["prompts"] {
  return prompts.filter(({ steps }) => steps.length === 1 && !steps[0]?.check);
}
