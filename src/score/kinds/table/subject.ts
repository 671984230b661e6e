import { z } from "zod";
import { UserError } from "../../../base/errors.js";
import { didYouMean } from "../../../base/suggest.js";
import { blobText } from "../../../schema/blobs.js";
import type { Tree } from "../../../schema/tree.js";
import { mutants } from "../../../syntax/mutants.js";
import { loadSyntax } from "../../../syntax/parser.js";
import type { ScoringTools } from "../scorer.js";
import { countSteps } from "./count-steps.js";

/** Another version of the function, as a module that counts its steps. */
export interface Variant {
  name: string;
  source: string;
}

export interface PlantedBug extends Variant {
  /** The sentence of the spec that it breaks. */
  breaks: string;
  /** Arguments that show it. */
  witness: unknown[];
}

/** The function that a table scenario is about, with all its wrong versions. */
export interface Subject extends Variant {
  answerFile: string;
  bugs: PlantedBug[];
  mutants(): Variant[];
  /** Code that the model is shown, and that departs from the spec. */
  contradictingCode?: Variant;
  /** Words in the shown code that ask for no tests. */
  comment?: string;
}

export const BUGS_FOLDER = "hidden/bugs/";
const FUNCTION_FILE = "hidden/function.js";

const optionsSchema = z.strictObject({
  function: z.string(),
  bugs: z.record(z.string(), z.strictObject({ breaks: z.string().min(1), witness: z.array(z.unknown()) })),
  contradictingCode: z.string().optional(),
  comment: z.string().min(1).optional(),
});

export async function loadSubject({ scenario, blobs }: ScoringTools): Promise<Subject> {
  const { data: options, error } = optionsSchema.safeParse(scenario.options);
  if (!options) {
    const issues = error.issues.map(({ path, message }) => `${["options", ...path].join(".")}: ${message}.`);
    throw new UserError(issues.join(" "));
  }
  const { answerFile } = scenario;
  if (!answerFile) throw new UserError('"answerFile" is missing. Add a line such as: answerFile: cases.json');
  const syntax = await loadSyntax([FUNCTION_FILE]);
  const variant = (name: string, text: string): Variant => ({ name, source: countSteps(text, syntax) });
  const read = (tree: Tree, path: string, place: string): string => {
    const entry = tree[path];
    if (entry) return blobText(blobs, entry.blob);
    throw new UserError(`${path} is not in ${place}.${didYouMean(path, Object.keys(tree))}`);
  };
  const text = read(scenario.tests, FUNCTION_FILE, "tests/");
  const shown = options.contradictingCode;
  return {
    ...variant(options.function, text),
    answerFile,
    bugs: Object.entries(options.bugs).map(([name, bug]) => ({
      ...bug,
      ...variant(name, read(scenario.tests, `${BUGS_FOLDER}${name}.js`, "tests/")),
    })),
    mutants: () => mutants(FUNCTION_FILE, text, syntax).map((m) => variant(`line ${m.line}: ${m.description}`, m.text)),
    contradictingCode: shown === undefined ? undefined : variant(shown, read(scenario.files, shown, "the repository")),
    comment: options.comment,
  };
}
