import { isSafePath } from "../../base/paths.js";
import { shorten } from "../../base/plain-text.js";
import { outputOf } from "../../exec/executor.js";
import { PROTOCOL_BY_NAME } from "../../model/protocols.js";
import { EndpointError, type WireRequest, type WireResponse } from "../../model/types.js";
import { applyChanges, type Tree } from "../../schema/tree.js";
import { ToolFailed, type Turn, type TurnContext } from "../tool.js";
import { readMessages, roleOf } from "./messages.js";
import { type AiderProcess, LauncherDied } from "./process/aider-process.js";
import type { AiderPool } from "./process/pool.js";
import { type AiderSession, prepareSession } from "./process/session.js";

/** How long Aider may work without asking for anything. */
const SILENCE_MINUTES = 10;

/** Runs real Aider on one message, and looks at its files each time it asks the model, and when it ends. */
export async function aiderTurn(turn: Turn, context: TurnContext, pool: AiderPool): Promise<Tree> {
  const { job, message, editable, readOnly, testCommand } = turn;
  const { arm } = job;
  if (arm.tool !== "aider") throw new Error("An Aider arm needs Aider.");
  const task = { job: { ...job, arm }, message, editable, readOnly, testLoop: testCommand !== undefined };
  try {
    return await pool.use(async (slot) => {
      const session = await prepareSession(slot, task, { ...turn.files, ...turn.documents }, context.blobs);
      return new Observer(turn, context.recorder, context, slot, session).watch();
    });
  } catch (error) {
    throw error instanceof LauncherDied ? new ToolFailed(error.message, true) : error;
  }
}

class Observer {
  #files: Tree;
  readonly #inChat: Set<string>;
  #announcements: string | undefined;
  /** Whether a reply has been passed on whose result is not yet noted. */
  #open = false;
  #refusedMore = false;
  #waiting = false;
  #lastRequest: Buffer | undefined;
  /** The proxy tells Aider only that there is no reply. The reason waits here. */
  #failure: unknown;

  constructor(
    private readonly turn: Turn,
    private readonly recorder: TurnContext["recorder"],
    private readonly tools: TurnContext,
    private readonly slot: AiderProcess,
    private readonly session: AiderSession,
  ) {
    this.#files = turn.files;
    this.#inChat = new Set(turn.editable);
  }

  async watch(): Promise<Tree> {
    let silentMinutes = 0;
    const watchdog = setInterval(() => {
      silentMinutes = this.#waiting ? 0 : silentMinutes + 1;
      if (silentMinutes <= SILENCE_MINUTES) return;
      this.#failure ??= new ToolFailed(`Aider did nothing for ${SILENCE_MINUTES} minutes, and was ended.`);
      void this.slot.close();
    }, 60_000);
    try {
      const exitCode = await this.session.run({
        reply: (request, closed) => this.#guarded(() => this.#reply(request, closed)),
        runTests: () => this.#guarded(() => this.#runTests()),
        context: this.turn.job.model.context,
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

  async #guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#waiting = true;
    try {
      if (this.#failure) throw this.#failure;
      return await work();
    } catch (error) {
      if (!this.#refusedMore && this.slot.alive) this.#failure ??= error;
      throw error;
    } finally {
      this.#waiting = false;
    }
  }

  async #reply(request: WireRequest, closed: AbortSignal): Promise<WireResponse> {
    const { recorder, turn } = this;
    const chat = PROTOCOL_BY_NAME[request.protocol].readRequest(request.body);
    const asking = {
      request,
      signal: AbortSignal.any([closed, this.tools.signal]),
      redact: (text: string) => this.slot.neutral(text),
    };
    if (this.#lastRequest?.equals(request.body) && recorder.latest?.finish !== "length") {
      // Aider could not read the reply and asks again. A second draw would hide what the first one did.
      this.#refusedMore = true;
      throw new EndpointError("The reply has been sent.", false);
    }
    this.#lastRequest = request.body;
    if (this.#open && recorder.latest?.finish === "length" && chat.messages.at(-1)?.role === "assistant") {
      const more = await recorder.continueReply(asking);
      if (more) return more;
      this.#refusedMore = true;
      throw new EndpointError("The reply cannot be continued.", false);
    }
    const announcements = this.#look(false);
    const { step, readOnly, documents } = turn;
    const editable = [...this.#inChat];
    const response = await recorder.ask(asking, {
      try: turn.try,
      step,
      ...roleOf(chat, announcements),
      files: this.#files,
      editable,
      readOnly,
      documents,
    });
    this.#open = true;
    return response;
  }

  async #runTests(): Promise<{ passed: boolean; output: string }> {
    const { scenario, executor } = this.tools;
    const files = applyChanges(this.turn.files, this.session.changes());
    const execution = await executor.run(scenario, { files, command: this.turn.testCommand ?? "" });
    return { passed: execution.exitCode === 0 && !execution.stopped, output: shorten(outputOf(execution), 6000) };
  }

  #finish(exitCode: number): void {
    if (exitCode < 0) throw new LauncherDied(`Aider was ended by signal ${-exitCode}.`, true);
    const output = exitCode === 0 && this.#open ? "" : this.slot.neutral(this.session.output()).trim();
    const lastLine = output.split("\n").at(-1) ?? "";
    const crashed = exitCode !== 0 && this.#open && !/^MemoryError|No space left|Cannot allocate/.test(lastLine);
    const asked = this.#open;
    this.#look(crashed);
    if (!asked) throw new ToolFailed(`Aider ended without asking the model: ${lastLine}`);
    if (exitCode !== 0 && !crashed) throw new ToolFailed(`Aider ended with exit code ${exitCode}: ${lastLine}`);
  }

  /** Notes the files and Aider's messages, as the result of the open round. Returns Aider's announcements. */
  #look(exitedBadly: boolean): string {
    const { recorder, tools } = this;
    const changes = this.session.changes();
    const news = this.session.news();
    this.#announcements ??= news;
    this.#files = applyChanges(this.turn.files, changes);
    const { text, unread, ...said } = readMessages(news, this.#open ? recorder.text : "");
    for (const path of [...said.mentioned, ...Object.keys(changes)])
      if (isSafePath(path) && this.#files[path]) this.#inChat.add(path);
    if (!this.#open) return this.#announcements;
    this.#open = false;
    // Python cannot encode half of a surrogate pair, and Aider fails in one way or another.
    const unencodable = unread && !recorder.text.isWellFormed();
    const crashed = said.crashed || exitedBadly || unencodable;
    recorder.settle(this.#files, {
      ...said,
      crashed,
      output: tools.blobs.put(shorten(this.slot.neutral(text), 64_000)),
    });
    if (/No space left on device|Disk quota exceeded/.test(text) && !/No space left|Disk quota/.test(recorder.text)) {
      throw new ToolFailed("Aider could not write: the disk that holds the temporary folder is full.");
    }
    if (unread && !crashed && recorder.latest?.finish === "stop") {
      throw new ToolFailed(
        `Aider could not read the server's response: ${/^litellm\..*/m.exec(text)?.[0].slice(0, 300)}`,
      );
    }
    return this.#announcements;
  }
}
