import { isDeepStrictEqual } from "node:util";
import { isSafePath } from "../../base/paths.js";
import { shorten } from "../../base/plain-text.js";
import { outputOf } from "../../exec/executor.js";
import { isContinuation, readRequest } from "../../model/request.js";
import type { Call, ModelResponse } from "../../model/types.js";
import { formatOf, repairs } from "../../schema/job.js";
import type { RequestContext } from "../../schema/request-context.js";
import { applyChanges, type Tree } from "../../schema/tree.js";
import { type Question, ToolFailed, type Turn, type TurnContext } from "../tool.js";
import { readMessages, roleOf } from "./messages.js";
import { type AiderProcess, LauncherDied } from "./process/aider-process.js";
import type { AiderSession } from "./process/session.js";
import { answerHook } from "./repair/hook.js";

/** How long Aider may work without asking for anything. */
const SILENCE_MINUTES = 10;
const TEST_OUTPUT_CHARACTERS = 6000;
const MESSAGE_CHARACTERS = 64_000;
const DISK_FULL = /No space left on device|Disk quota exceeded/;

/** Aider gets no reply to a request, and that is no failure of the trial. */
class Declined extends Error {}

/**
 * Follows one run of Aider. While Aider waits for a reply it changes nothing, so each request is the time to look at
 * its files and messages, which are the result of the reply before. The last look is when it ends.
 */
export class Observer {
  #files: Tree;
  readonly #inChat: Set<string>;
  /** What Aider said before its first request, which names its edit format. */
  #banner: string | undefined;
  /** Whether a reply has been passed on whose result is not yet noted. */
  #replyPending = false;
  #aiderIsWaiting = false;
  #lastCall: Call | undefined;
  /** The proxy tells Aider only that there is no reply. The reason is kept here. */
  #failure: unknown;

  constructor(
    private readonly turn: Turn,
    private readonly context: TurnContext,
    private readonly launcher: AiderProcess,
    private readonly session: AiderSession,
  ) {
    this.#files = turn.files;
    this.#inChat = new Set(turn.editable);
  }

  async watch(): Promise<Tree> {
    let silentMinutes = 0;
    const watchdog = setInterval(() => {
      silentMinutes = this.#aiderIsWaiting ? 0 : silentMinutes + 1;
      if (silentMinutes <= SILENCE_MINUTES) return;
      this.#failure ??= new ToolFailed(`Aider did nothing for ${SILENCE_MINUTES} minutes, and was ended.`);
      void this.launcher.close();
    }, 60_000);
    try {
      const exitCode = await this.session.run({
        reply: (call, closed) => this.#serve(() => this.#reply(call, closed)),
        runTests: () => this.#serve(() => this.#runTests()),
        repair: repairs(this.turn.job.arm) ? answerHook : undefined,
      });
      this.#finish(exitCode);
    } catch (error) {
      this.#failure ??= error;
    } finally {
      clearInterval(watchdog);
    }
    if (this.#failure) throw this.#failure;
    return this.#files;
  }

  /** Does what Aider asks for, unless the turn has failed already. */
  async #serve<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#aiderIsWaiting = true;
    try {
      if (this.#failure) throw this.#failure;
      return await work();
    } catch (error) {
      if (!(error instanceof Declined) && this.launcher.alive) this.#failure ??= error;
      throw error;
    } finally {
      this.#aiderIsWaiting = false;
    }
  }

  async #reply(call: Call, closed: AbortSignal): Promise<ModelResponse> {
    const { recorder, signal } = this.context;
    const question: Question = {
      call,
      signal: AbortSignal.any([closed, signal]),
      redact: (text) => this.launcher.redactHostPaths(text),
    };
    const cutOff = recorder.latest?.finish === "length";
    // Aider could not read the reply and asks again. A second draw would hide what the first one did.
    if (!cutOff && isDeepStrictEqual(call, this.#lastCall)) throw new Declined();
    this.#lastCall = call;
    if (this.#replyPending && cutOff && isContinuation(call)) {
      const more = await recorder.continueReply(question);
      if (!more) throw new Declined();
      return more;
    }
    this.#look(false);
    const { step, readOnly, documents } = this.turn;
    const shown = { try: this.turn.try, step, files: this.#files, editable: [...this.#inChat], readOnly, documents };
    const response = await recorder.ask(question, { ...shown, ...this.#roleOf(call) });
    this.#replyPending = true;
    return response;
  }

  /** A trial in another format than its arm's would be reported under the wrong name. */
  #roleOf(call: Call): Pick<RequestContext, "role" | "format"> {
    const found = roleOf(readRequest(call), this.#banner ?? "");
    if (!found) throw new ToolFailed("Aider did not announce an edit format that patchbench knows.");
    const wanted = formatOf(this.turn.job.arm);
    const running = found.role === "coder" ? found.format : "architect";
    if (wanted !== "auto" && wanted !== running) throw new ToolFailed(`Aider runs ${running}, and not ${wanted}.`);
    return found;
  }

  async #runTests(): Promise<{ passed: boolean; output: string }> {
    const { scenario, executor } = this.context;
    const files = applyChanges(this.turn.files, this.session.changes());
    const execution = await executor.run(scenario, { files, command: this.turn.testCommand ?? "" });
    return {
      passed: execution.exitCode === 0 && !execution.stopped,
      output: shorten(outputOf(execution), TEST_OUTPUT_CHARACTERS),
    };
  }

  #finish(exitCode: number): void {
    if (exitCode < 0) throw new LauncherDied(`Aider was ended by signal ${-exitCode}.`, true);
    const asked = this.#replyPending;
    const output = exitCode === 0 && asked ? "" : this.launcher.redactHostPaths(this.session.output()).trim();
    const lastLine = output.split("\n").at(-1) ?? "";
    // A crash is the result of the reply, unless the machine ran out of room.
    const crashed = exitCode !== 0 && asked && !/^MemoryError|No space left|Cannot allocate/.test(lastLine);
    this.#look(crashed);
    if (!asked) throw new ToolFailed(`Aider ended without asking the model: ${lastLine}`);
    if (exitCode !== 0 && !crashed) throw new ToolFailed(`Aider ended with exit code ${exitCode}: ${lastLine}`);
  }

  /** Notes the files and Aider's messages, as the result of the pending reply. */
  #look(exitedBadly: boolean): void {
    const { recorder, blobs } = this.context;
    const changes = this.session.changes();
    const history = this.session.readNewHistory();
    this.#banner ??= history;
    this.#files = applyChanges(this.turn.files, changes);
    const { text, unread, ...said } = readMessages(history, this.#replyPending ? recorder.text : "");
    for (const path of [...said.mentioned, ...Object.keys(changes)]) {
      if (isSafePath(path) && this.#files[path]) this.#inChat.add(path);
    }
    if (!this.#replyPending) return;
    this.#replyPending = false;
    // Python cannot encode half of a surrogate pair, and Aider fails in one way or another.
    const unencodable = unread && !recorder.text.isWellFormed();
    const crashed = said.crashed || exitedBadly || unencodable;
    const output = blobs.put(shorten(this.launcher.redactHostPaths(text), MESSAGE_CHARACTERS));
    recorder.settle(this.#files, { ...said, crashed, output });
    if (DISK_FULL.test(text) && !DISK_FULL.test(recorder.text)) {
      throw new ToolFailed("Aider could not write: the disk that holds the temporary folder is full.");
    }
    if (unread && !crashed && recorder.latest?.finish === "stop") {
      const complaint = /^litellm\..*/m.exec(text)?.[0].slice(0, 300);
      throw new ToolFailed(`Aider could not read the server's response: ${complaint}`);
    }
  }
}
