import { posix } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { readFolder } from "../../scenario/read-folder.js";
import type { Blobs } from "../../schema/blobs.js";
import { type Tree, treeText, withText } from "../../schema/tree.js";
import { pick, type ScenarioDraft } from "../draft.js";
import type { Texts, Track } from "./tracks.js";

const paths = z.array(z.string());
const configSchema = z.object({ files: z.object({ solution: paths, test: paths, example: paths }) });

const DOCUMENTS = ["introduction.md", "instructions.md", "instructions.append.md"];
const NOT_EDITABLE = ["Cargo.toml", "CMakeLists.txt"];
const NOT_GIVEN = /^(\.(meta|docs|approaches|articles)\/|gradle)/;

/** Seconds, as in Aider's benchmark; and MiB. */
const LIMITS = { timeout: 180, memory: 4096 };

/** One exercise of Aider's benchmark as a scenario. One that cannot be read is a `UserError`. */
export async function draftExercise(
  folder: string,
  language: string,
  track: Track,
  blobs: Blobs,
): Promise<ScenarioDraft> {
  const all = await readFolder(folder, blobs, /^(node_modules|target|build)$/);
  const texts = treeText(all, blobs);
  const listed = readConfig(texts);
  const missing = Object.values(listed)
    .flat()
    .find((path) => !all[path]);
  if (missing) throw new UserError(`.meta/config.json lists ${missing}, which is missing.`);
  const edit = listed.solution.filter((path) => !NOT_EDITABLE.includes(path));
  const isTest = (path: string): boolean => listed.test.includes(path) || /^[^.].*_test\.go$/.test(path);
  const tests = Object.entries(treeText(pick(all, isTest), blobs));
  const { command, report, setup, files = {} } = track.plan(texts, listed.test);
  const given = pick(all, (path) => !NOT_GIVEN.test(path) && !isTest(path));
  return {
    settings: {
      description: "An exercise of Exercism's (MIT licence), from Aider's polyglot benchmark.",
      repo: "./repo",
      task: `Write the code that spec.md asks for, in ${edit.join(" and ")}. The tests call the names that are there, so keep them. Use only the standard library.`,
      edit,
      tags: ["polyglot", language],
      setup,
      test: { command, report, ...LIMITS },
    },
    spec: DOCUMENTS.flatMap((name) => texts[`.docs/${name}`] ?? []).join("\n"),
    parts: {
      repo: withText(given, files, blobs),
      tests: withText({}, Object.fromEntries(tests.map(([path, text]) => [path, track.enable?.(text) ?? text])), blobs),
      reference: referenceOf(all, listed.example, edit),
    },
  };
}

function readConfig(texts: Texts): z.output<typeof configSchema>["files"] {
  try {
    return configSchema.parse(JSON.parse((texts[".meta/config.json"] ?? "").trim())).files;
  } catch {
    throw new UserError(".meta/config.json is missing, or does not list the solution, test and example files.");
  }
}

/** A Java example has the name of the file that it replaces or adds. The others take the stub with their ending. */
function referenceOf(all: Tree, examples: string[], stubs: string[]): Tree {
  const entries = Object.entries(all).flatMap(([path, entry]) => {
    if (path.startsWith(".meta/src/reference/")) return [[path.replace(".meta/src/reference/", "src/main/"), entry]];
    const stub = examples.includes(path) && stubs.find((each) => posix.extname(each) === posix.extname(path));
    return stub ? [[stub, entry]] : [];
  });
  return Object.fromEntries(entries);
}
