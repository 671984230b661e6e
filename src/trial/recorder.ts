import { promptWasCut } from "../model/prompt-cut.js";
import { PROTOCOL_BY_NAME } from "../model/protocols.js";
import type { Reply, WireRequest, WireResponse } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job, Model } from "../schema/job.js";
import type { AiderReport, Exchange, Round } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import type { Scenario } from "../schema/scenario.js";
import { changesBetween, type Tree } from "../schema/tree.js";
import type { TrialSource } from "./source.js";

/** How often a cut-off reply may be continued. */
export const MOST_CONTINUATIONS = 3;

/** What a request shows the model. */
export interface Setting extends Omit<RequestContext, "round"> {
  readOnly: string[];
  documents: Tree;
}

export interface Asking {
  request: WireRequest;
  signal: AbortSignal;
  /** Takes the host's paths out of the stored request. */
  neutral?: (text: string) => string;
}

/** Asks the source, and writes down a trial's rounds. */
export class Recorder {
  readonly rounds: Round[] = [];
  /** The text of the latest round. */
  text = "";
  #reasoning = "";
  #moment: RequestContext | undefined;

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

  /** Starts a round. */
  async ask(asking: Asking, { readOnly, documents, ...setting }: Setting): Promise<WireResponse> {
    const earlier = this.rounds.filter((round) => round.try === setting.try && round.step === setting.step);
    this.#moment = { ...setting, round: earlier.length };
    const response = await this.source(asking.request, asking.signal, this.#moment);
    const before = changesBetween(this.scenario.files, setting.files);
    const { files: _, ...place } = setting;
    const nothingYet = {
      exchanges: [],
      reply: "",
      finish: "stop" as const,
      promptCut: false,
      tokens: { input: 0, output: 0 },
      ms: 0,
      cost: 0,
    };
    this.text = this.#reasoning = "";
    this.rounds.push(
      this.#add({ ...place, ...nothingYet, readOnly, documents, before, after: before }, asking, response),
    );
    return response;
  }

  /** Adds to the latest round, whose reply was cut off. */
  async askForMore(asking: Asking): Promise<WireResponse> {
    const round = this.latest;
    const moment = this.#moment;
    if (!round || !moment) throw new Error("There is no reply to continue.");
    const response = await this.source(asking.request, asking.signal, moment);
    this.#add(round, asking, response);
    return response;
  }

  /** Notes what became of the latest round's reply. */
  settle(files: Tree, aider?: AiderReport): void {
    if (this.latest) Object.assign(this.latest, { after: changesBetween(this.scenario.files, files), aider });
  }

  #add(round: Round, { request, neutral = String }: Asking, { body, ...response }: WireResponse): Round {
    const protocol = PROTOCOL_BY_NAME[request.protocol];
    const reply = protocol.readReply({ ...response, body });
    const { arm, model } = this.job;
    const cost = costOf(reply, round.role === "editor" && arm.tool === "aider" ? (arm.editorModel ?? model) : model);
    const exchange = {
      protocol: request.protocol,
      request: this.blobs.put(neutral(request.body.toString())),
      response: this.blobs.put(body),
      ...response,
    };
    const index = this.rounds.reduce((sum, each) => sum + each.exchanges.length, 0);
    this.onExchange(exchange, index, cost);
    this.text += reply.text;
    this.#reasoning += reply.reasoning;
    return Object.assign(round, {
      exchanges: [...round.exchanges, exchange],
      reply: this.blobs.put(this.text),
      reasoning: this.#reasoning ? this.blobs.put(this.#reasoning) : undefined,
      finish: reply.finish,
      promptCut: round.promptCut || promptWasCut(protocol.readRequest(request.body), reply),
      servedModel: reply.servedModel ?? round.servedModel,
      tokens: {
        input: add(round.tokens.input, reply.tokens.input),
        output: add(round.tokens.output, reply.tokens.output),
      },
      ms: round.ms + response.ms,
      cost: add(round.cost, cost),
    });
  }
}

function costOf({ cost, tokens: { input, output } }: Reply, { prices }: Model): number | null {
  if (cost !== undefined) return cost;
  return prices && input !== null && output !== null ? (input * prices.input + output * prices.output) / 1e6 : null;
}

function add(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}
