import { execa } from "execa";
import { findAider } from "../../src/tools/aider/install.js";
import { AIDER_ENV } from "../../src/tools/aider/process/surroundings.js";
import { folderWith } from "./folders.js";

export interface PlainRun {
  model: string;
  args: string[];
  /** What the server says of the model's context, which Aider would ask it for. */
  serverContext?: number;
}

/** What keeps Aider offline and unattended. None of it changes the request. */
const SWITCHES = `--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls
  --disable-playwright --yes-always --no-pretty --no-fancy-input --no-gitignore --no-auto-commits --no-dirty-commits
  --max-chat-history-tokens 1000000`.split(/\s+/);

// Nearly all of Aider's time goes to importing litellm, so each run is a fork of a process that has done that.
// Aider would download litellm's list of models: the metadata file holds the entry that it would find there.
const DRIVER = `
import json, os, subprocess, sys
import json5, litellm
from aider import main, models
own_list = json5.load(open(os.path.join(os.path.dirname(models.__file__), "resources", "model-metadata.json")))
for run in json.load(sys.stdin):
    name = models.MODEL_ALIASES.get(run["model"], run["model"])
    listed = own_list.get(name) or litellm.model_cost.get(name) or litellm.model_cost.get(name.partition("/")[2])
    metadata = os.path.expanduser("~/metadata.json")
    with open(metadata, "w") as file:
        json.dump({name: listed or {"mode": "chat", "max_input_tokens": run.get("serverContext")}}, file)
    models_args = [word for flag in ("--model", "--weak-model", "--editor-model") for word in (flag, run["model"])]
    if os.fork() == 0:
        os._exit(main.main([*models_args, "--model-metadata-file", metadata, *run["args"]]) or 0)
    os.wait()
    subprocess.run(["git", "checkout", "--quiet", "."], check=True)
`;

/** Runs Aider with nothing of patchbench in it, once for each run, on a repository of these files. */
export async function runPlainAider(
  files: Record<string, string>,
  untracked: string[],
  runs: PlainRun[],
  serverVariables: Record<string, string>,
): Promise<void> {
  const env = { ...AIDER_ENV, ...serverVariables, HOME: folderWith(), PATH: process.env.PATH };
  const options = { cwd: folderWith(files), env, extendEnv: false };
  await execa("git", ["init", "--quiet"], options);
  await execa("git", ["add", "--", ...Object.keys(files).filter((path) => !untracked.includes(path))], options);
  await execa("git", ["-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-qm", "Start"], options);
  const input = JSON.stringify(runs.map((run) => ({ ...run, args: [...SWITCHES, ...run.args] })));
  await execa((await findAider()).python, ["-c", DRIVER], { ...options, input });
}
