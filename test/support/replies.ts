import { join } from "node:path";
import { stringify } from "yaml";
import { patchbenchJson } from "./cli.js";
import { startModelServer } from "./model-server.js";

export type Texts = Record<string, string>;

export interface ScenarioParts {
  start: Texts;
  tests: Texts;
  reference: Texts;
  test: { command?: string; report?: string; timeout?: number };
}

/** The files of a scenario in the folder `suite`. Its spec holds `specFor(name)`. */
export function scenarioFiles(name: string, { test, ...parts }: ScenarioParts): Texts {
  const settings = { task: "Follow the spec.", edit: Object.keys(parts.start), test: { timeout: 120, ...test } };
  const files = Object.entries(parts).flatMap(([part, texts]) =>
    Object.entries(texts).map(([path, text]) => [join(part, path), text]),
  );
  files.push(["scenario.yaml", stringify(settings)], ["spec.md", specFor(name)]);
  return Object.fromEntries(files.map(([path, text]) => [join("suite", name, path), text]));
}

/** A sentence by which the scripted model knows which scenario it is asked about. */
export const specFor = (name: string) => `Write add for the ${name} project.`;

/** A reply in the `whole` format. */
export function listings(files: Texts): string {
  return Object.entries(files)
    .map(([path, text]) => `${path}\n\`\`\`\n${text.trim()}\n\`\`\`\n`)
    .join("\n");
}

/**
 * Sends replies, by scenario and by label, through Aider in one run of the folder `suite`, so that Aider starts once.
 * Gives a function that finds a reply's trial in the report.
 */
export async function runReplies(cwd: string, replies: Record<string, Record<string, Texts>>) {
  const most = Math.max(...Object.values(replies).map((labelled) => Object.keys(labelled).length));
  const models = Array.from({ length: most }, (_item, index) => `openai/m${index}`);
  const server = await startModelServer(({ model, messages }) => {
    const asked = Object.keys(replies).find((name) => messages.some(({ content }) => content.includes(specFor(name))));
    const files = Object.values(replies[asked])[Number(model.slice(1))];
    return files ? listings(files) : "Nothing to change.";
  });
  const args = ["run", "./suite", "-m", models.join(), "--arm", "aider:whole", "--out", "out"];
  const { trials } = await patchbenchJson(args, { cwd, env: server.env }).finally(server.close);
  return (name: string, label: string) => {
    const wanted = models[Object.keys(replies[name]).indexOf(label)];
    return trials.find(({ scenario, model }) => scenario === `suite/${name}` && model === wanted);
  };
}

export type TrialFinder = Awaited<ReturnType<typeof runReplies>>;
