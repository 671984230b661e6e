import { type Blobs, blobText } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { RequestContext } from "../schema/request-context.js";
import type { Scenario } from "../schema/scenario.js";
import { type Tree, treeText } from "../schema/tree.js";
import { BASE_FORMATS, type BaseFormat } from "../schema/vocabulary.js";
import { changesTo, type FileChange, shownLines } from "./change.js";
import { aiderFence, type Fence } from "./fence.js";

/** What a model has been shown and asked for. */
export interface Chat {
  format: BaseFormat;
  /** The fence that Aider asks for. */
  fence: Fence;
  editable: string[];
  /** The lines of each file that may be read and not changed. */
  readOnly: Record<string, string[]>;
  /** The repository's other files. */
  outside: string[];
  /** Set where the reply is to be one file's bare text. */
  bareFile?: string;
  /** What this step must change for the repository to hold the solution's files. */
  changesTo(solution: Tree): FileChange[];
}

export function chatAt(
  job: Pick<Job, "prompt" | "arm">,
  scenario: Scenario,
  blobs: Blobs,
  request: RequestContext,
): Chat {
  const { files, editable } = request;
  const format = BASE_FORMATS[request.format];
  const prompt = scenario.prompts.find(({ name }) => name === job.prompt);
  const step = prompt?.steps[request.step - 1];
  if (!prompt || !step) throw new Error(`The scenario has no step ${request.step} in a prompt named ${job.prompt}.`);
  const only = (paths: string[]): Tree =>
    Object.fromEntries(Object.entries(files).filter(([at]) => paths.includes(at)));
  const shown = only(scenario.read.filter((path) => !editable.includes(path)));
  const readOnly = treeText({ ...shown, ...prompt.documents, ...job.arm.documents }, blobs);
  const edited = Object.values(only(editable)).map(({ blob }) => blobText(blobs, blob));
  const listed = scenario.prompts.flatMap(({ steps }) => steps.flatMap(({ edit }) => edit));
  return {
    format,
    fence: aiderFence([...edited, ...Object.values(readOnly)].flatMap(shownLines)),
    editable,
    readOnly: Object.fromEntries(Object.entries(readOnly).map(([path, text]) => [path, shownLines(text)])),
    outside: Object.keys(scenario.files).filter((path) => !editable.includes(path) && !(path in readOnly)),
    bareFile: format === "raw" ? scenario.answerFile : undefined,
    changesTo(solution) {
      const unlisted = step.planning ? [] : Object.keys(solution).filter((path) => !listed.includes(path));
      return changesTo({ ...scenario.files, ...solution }, files, [...step.edit, ...unlisted], blobs);
    },
  };
}
