import { messageOf } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import type { Sandbox } from "../exec/sandbox/sandbox.js";
import type { Logger } from "../plan/request.js";
import type { Aider } from "../tools/aider/inspect.js";
import { AIDER_VERSION, findAider } from "../tools/aider/install.js";
import { headingSchema, type Notice, noticeSchema, readMessage } from "./messages.js";

/** A live run, as it concerns this worker. */
export type Admitted = { name: string; createdAt: string } & ({ refusal: string } | { notice: Notice; aider?: Aider });

/** Decides which runs this machine may work on: trials made with other versions would not compare. */
export class Admission {
  readonly #version = packageVersion();
  #private: Promise<Aider> | undefined;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly ownAider: Aider | undefined,
    private readonly voice: Logger,
  ) {}

  /** Nothing, where the run has no notice just now. */
  async consider(text: string | null): Promise<Admitted | undefined> {
    const heading = readMessage(headingSchema, text);
    if (!heading) return undefined;
    const refuse = (refusal: string): Admitted => ({ ...heading, refusal });
    const notice = readMessage(noticeSchema, text);
    if (!notice || heading.patchbench !== this.#version) {
      return refuse(
        `The run has patchbench ${heading.patchbench}, and the worker has ${this.#version}. Install the same on both.`,
      );
    }
    if (notice.needsSandbox && !this.sandbox.bubblewrap)
      return refuse(`The run has --sandbox required, and on the worker ${this.sandbox.problem ?? "it is off"}.`);
    if (notice.aider === undefined) return { ...heading, notice };
    const version = this.ownAider?.version ?? AIDER_VERSION;
    if (version !== notice.aider)
      return refuse(
        `The run has Aider ${notice.aider}, and the worker has ${version}. Give both the same with --aider.`,
      );
    if (this.ownAider) return { ...heading, notice, aider: this.ownAider };
    this.#private ??= findAider(undefined, this.voice.note);
    return this.#private.then(
      (aider) => ({ ...heading, notice, aider }),
      (error) => refuse(messageOf(error)),
    );
  }
}
