import { promptWasCut } from "../model/prompt-cut.js";
import { readReply } from "../model/protocols/read-reply.js";
import { readRequest } from "../model/request.js";
import { type ModelResponse, NoMoreReplies, type Reply } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import { type Job, type Model, modelFor } from "../schema/job.js";
import type { AiderReport, Exchange, Round } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import type { Scenario } from "../schema/scenario.js";
import { changesBetween, type Tree } from "../schema/tree.js";
import type { Question, RoundRecorder, ShownFiles } from "../tools/tool.js";
import type { TrialSource } from "./source.js";

/** How often a cut-off reply may be continued. Aider would go on for ever. */
export const MOST_CONTINUATIONS = 3;

/** Asks the source, and writes down a trial's rounds. */
export class Recorder implements RoundRecorder {
  readonly rounds: Round[] = [];
  text = "";
  #reasoning = "";
  #context: RequestContext | undefined;

  constructor(
    private readonly job: Job,
    private readonly scenario: Scenario,
    private readonly blobs: Blobs,
    private readonly source: TrialSource,
    private readonly onExchange: (exchange: Exchange, index: number, cost: number | null) => void,
  ) {}

  get latest(): Round | undefined {
    return this.rounds.at(-1);
  }

  async ask(question: Question, { readOnly, documents, files, ...place }: ShownFiles): Promise<ModelResponse> {
    const earlier = this.rounds.filter((round) => round.try === place.try && round.step === place.step);
    this.#context = { ...place, files, round: earlier.length };
    const response = await this.source(question.call, question.signal, this.#context);
    const before = changesBetween(this.scenario.files, files);
    const round: Round = {
      ...place,
      exchanges: [],
      reply: "",
      finish: "stop",
      promptCut: false,
      tokens: { input: 0, output: 0 },
      ms: 0,
      cost: 0,
      readOnly,
      documents,
      before,
      after: before,
    };
    this.text = "";
    this.#reasoning = "";
    this.#addExchange(round, question, response);
    this.rounds.push(round);
    return response;
  }

  async continueReply(question: Question): Promise<ModelResponse | undefined> {
    const round = this.latest;
    if (!round || !this.#context) throw new Error("There is no reply to continue.");
    if (round.exchanges.length > MOST_CONTINUATIONS) return undefined;
    let response: ModelResponse;
    try {
      response = await this.source(question.call, question.signal, this.#context);
    } catch (error) {
      if (error instanceof NoMoreReplies) return undefined;
      throw error;
    }
    // The model is handed its words without the whitespace at their end, and writes that whitespace again.
    this.text = this.text.trimEnd();
    this.#addExchange(round, question, response);
    return response;
  }

  settle(files: Tree, report?: AiderReport): void {
    const round = this.latest;
    if (!round) return;
    round.after = changesBetween(this.scenario.files, files);
    round.aider = report;
  }

  #addExchange(round: Round, { call, redact = String }: Question, response: ModelResponse): void {
    const { blobs } = this;
    const reply = readReply(response);
    const cost = costOf(reply, modelFor(this.job, round.role));
    const { body, request = Buffer.from(JSON.stringify(call)), ...facts } = response;
    const exchange: Exchange = {
      ...facts,
      request: blobs.put(redact(request.toString())),
      response: blobs.put(body),
    };
    const index = this.rounds.reduce((sum, each) => sum + each.exchanges.length, 0);
    this.onExchange(exchange, index, cost);

    this.text += reply.text;
    this.#reasoning += reply.reasoning;
    round.exchanges.push(exchange);
    round.reply = blobs.put(this.text);
    round.reasoning = this.#reasoning ? blobs.put(this.#reasoning) : undefined;
    round.finish = reply.finish;
    round.promptCut ||= response.promptCut ?? promptWasCut(readRequest(request), reply.tokens.input);
    round.servedModel = reply.servedModel ?? round.servedModel;
    round.tokens = {
      input: sumIfKnown(round.tokens.input, reply.tokens.input),
      output: sumIfKnown(round.tokens.output, reply.tokens.output),
    };
    round.ms += response.ms;
    round.cost = sumIfKnown(round.cost, cost);
  }
}

function costOf({ cost, tokens: { input, output } }: Reply, { prices }: Model): number | null {
  if (cost !== undefined) return cost;
  if (!prices || input === null || output === null) return null;
  return (input * prices.input + output * prices.output) / 1e6;
}

function sumIfKnown(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}
