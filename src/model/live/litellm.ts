import { createInterface } from "node:readline";
import { execa } from "execa";
import PQueue from "p-queue";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import type { JsonObject, OwnSettings } from "../../schema/job.js";
import type { Call, HttpResponse } from "../types.js";

/** What Aider and litellm know of a model. */
export interface ModelDescription {
  /** Its name once Aider's aliases are resolved. */
  id: string;
  provider: string;
  /** The environment variables that the provider needs and that are not set. */
  missingVariables: string[];
  /** What Aider sends unasked. */
  temperature: number | null;
  maxInputTokens: number | null;
  /** Whether Aider continues a reply that was cut off. */
  prefill: boolean;
  /** US dollars a token. */
  inputPrice: number | null;
  outputPrice: number | null;
}

export interface CallTask {
  call: Call;
  /** Laid over the call's arguments. `null` leaves one out. */
  settings: JsonObject;
  /** Set for a call that Aider did not make. It then gets the settings that Aider would give it with these. */
  own?: OwnSettings;
  access: { api_base?: string; api_key?: string };
}

export interface PreparedRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
  /** litellm's count of the prompt's tokens, where it was asked for. */
  tokens: number | null;
}

export interface ParsedReply {
  text: string;
  reasoning: string;
  finish?: string | null;
  input: number | null;
  output: number | null;
}

/** litellm could not do what was asked. Its message may quote an address or a key. */
export class LitellmError extends Error {
  override readonly name = "LitellmError";
}

interface Answer {
  result?: unknown;
  error?: string;
  package?: string | null;
}

/** The litellm of Aider's environment, in a process of its own. See `litellm_client.py`. */
export class Litellm {
  readonly #tasks = new PQueue({ concurrency: 1 });
  #process: ReturnType<typeof startProcess> | undefined;
  #closed = false;

  /** `env` holds the user's keys and addresses. */
  constructor(
    private readonly python: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** For a name that litellm cannot place, the names or prefixes that it knows. */
  describe(model: string, own?: OwnSettings): Promise<ModelDescription | { known: string[] }> {
    return this.#run({ task: "describe", model, own });
  }

  /** The HTTP request that Aider would send for this call. */
  prepare(task: CallTask, count = false): Promise<PreparedRequest> {
    return this.#run({ task: "prepare", ...task, count });
  }

  /** The reply that Aider would read from this response to the call. */
  parse(task: CallTask, { contentType, body }: HttpResponse, maxCharacters: number): Promise<ParsedReply> {
    return this.#run({ task: "parse", ...task, contentType, body: body.toString("base64"), maxCharacters });
  }

  close(): void {
    this.#closed = true;
    this.#process?.child.kill("SIGKILL");
  }

  async #run<Result>(task: object): Promise<Result> {
    const answer = await this.#tasks.add(() => this.#ask(task));
    if (answer.package) {
      const { python } = this;
      throw new UserError(
        `This provider needs the Python package ${answer.package} beside Aider. Install it with one of:\n` +
          `  ${python} -m pip install ${answer.package}\n  uv pip install --python ${python} ${answer.package}`,
      );
    }
    if (answer.error !== undefined) throw new LitellmError(answer.error);
    return answer.result as Result;
  }

  /** A process that was lost is started once more. */
  async #ask(task: object): Promise<Answer> {
    let lastWords = "";
    for (let starts = 0; starts < 2 && !this.#closed; starts += 1) {
      this.#process ??= startProcess(this.python, this.env);
      const { child, lines, errors } = this.#process;
      child.stdin.write(`${JSON.stringify(task)}\n`);
      const line = await lines.next().catch(() => undefined);
      if (line && !line.done) return JSON.parse(line.value);
      await child;
      this.#process = undefined;
      lastWords = errors.text.trim().split("\n").at(-1) ?? "";
    }
    throw new UserError(`Aider's model library does not run in ${this.python}: ${lastWords || "it was ended"}`);
  }
}

/** The process ends when its input closes, so it never outlives patchbench. */
function startProcess(python: string, env: NodeJS.ProcessEnv) {
  const child = execa(python, [packagePath("src/model/live/litellm_client.py")], {
    cwd: "/",
    env,
    extendEnv: false,
    // Ctrl-C is for patchbench alone.
    detached: true,
    buffer: false,
    reject: false,
  });
  const errors = { text: "" };
  child.stderr.on("data", (chunk) => {
    errors.text = (errors.text + chunk).slice(-2000);
  });
  return { child, errors, lines: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
}
