import type { Logger } from "../base/logger.js";
import type { Sandbox } from "../exec/sandbox/sandbox.js";
import type { Call, ModelResponse } from "../model/types.js";
import type { Arm, Job, JsonObject, Model } from "../schema/job.js";
import type { AiderReport, Round } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import type { Tree } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";

/** A way of getting a model's code into files. To add one, write it in a folder here and list it in `list.ts`. */
export interface Tool {
  /** The arms that need no entry in `patchbench.yaml`. */
  stockArms: Arm[];
  /** One of its arms with the user's own settings laid over it. */
  configure(arm: Arm, settings: ArmSettings): Arm;
  /** The version that `prepare` would give, found without installing anything. A built-in tool has none. */
  version(options: ToolOptions): Promise<string | undefined>;
  /** Gets the tool ready on this machine, and installs it if need be. */
  prepare(options: ToolOptions): Promise<PreparedTool>;
}

/** What flags and `patchbench.yaml` give an arm. What is missing stays as the arm has it. */
export interface ArmSettings {
  /** Already checked. */
  args?: string[];
  /** The paths of an `.aider.conf.yml` and an `.aider.model.settings.yml`. */
  configFile?: string;
  modelSettingsFile?: string;
  /** Called only for an arm that can have an editor. */
  editorModel(): Model | undefined;
  /** The run's models, and the arguments that its flags set for them, which win over any file. */
  models: readonly Model[];
  fixedArguments: JsonObject;
  readDocuments(paths: string[]): Tree;
  logger: Logger;
}

export interface ToolOptions {
  sandbox: Sandbox;
  logger: Logger;
  /** The path of the user's own Aider. */
  aider?: string;
  /** Whether each turn starts a new process. */
  cold?: boolean;
}

export interface PreparedTool {
  version?: string;
  /** Sends the message, records the rounds that follow, and returns the files as they are left. */
  takeTurn(turn: Turn, context: TurnContext): Promise<Tree>;
  close(): Promise<void>;
}

/** One message to a tool, which starts with no history. */
export interface Turn {
  job: Job;
  try: number;
  step: number;
  message: string;
  files: Tree;
  editable: string[];
  /** Paths among the documents and the files. */
  readOnly: string[];
  documents: Tree;
  /** The visible tests, where the tool is to run them. */
  testCommand?: string;
}

export interface TurnContext extends ScoringTools {
  recorder: RoundRecorder;
  signal: AbortSignal;
}

/** A tool's only way to the model. It writes down each request and reply. */
export interface RoundRecorder {
  readonly latest: Round | undefined;
  /** The reply of the latest round, as far as it has come. */
  readonly text: string;
  /** Starts a round. */
  ask(question: Question, shown: ShownFiles): Promise<ModelResponse>;
  /** Adds to the latest round, whose reply was cut off. Gives nothing where the reply cannot be continued. */
  continueReply(question: Question): Promise<ModelResponse | undefined>;
  /** Notes what became of the latest round's reply. */
  settle(files: Tree, report?: AiderReport): void;
}

export interface Question {
  call: Call;
  signal: AbortSignal;
  /** Takes the host's paths out of the stored request. */
  redact?: (text: string) => string;
}

/** What a request shows the model, and where in the trial it stands. */
export interface ShownFiles extends Omit<RequestContext, "round"> {
  readOnly: string[];
  documents: Tree;
}

/** The tool failed, and no reply was the cause. */
export class ToolFailed extends Error {
  override readonly name = "ToolFailed";

  /** `restartable`: its process was lost, so the same replies may do better in a new one. */
  constructor(
    message: string,
    readonly restartable = false,
  ) {
    super(message);
  }
}
