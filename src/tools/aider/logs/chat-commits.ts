import type { Commits, LoggedReply } from "./logged-reply.js";

const MOST_EARLIER = 3;
/** Past this, a reply does without the commit that may follow it, so that memory stays bounded. */
const MOST_HELD = { replies: 200, characters: 8_000_000 };

interface HeldReply {
  reply: LoggedReply;
  commits: Commits;
  turn: number;
}

/** Places replies between the commits of their chat. A reply is held back until the commit after it is known. */
export class CommitTrail {
  #ids: string[] = [];
  #turn = 0;
  #turnOfLastCommit = -1;
  #hasUncommittedEdits = false;
  #held: HeldReply[] = [];
  #heldCharacters = 0;
  #ready: LoggedReply[] = [];

  newTurn(): void {
    this.#turn += 1;
  }

  /** The commits before a reply that Aider has not yet acted on. */
  soFar(): Commits {
    const hasUncommittedEdits = this.#hasUncommittedEdits;
    const id = hasUncommittedEdits ? undefined : this.#ids.at(-1);
    const before = id === undefined ? undefined : { id, isSameTurn: this.#turnOfLastCommit === this.#turn };
    return { before, earlier: this.#ids.slice(0, -1), hasUncommittedEdits };
  }

  /** `commits` is the reply's own object, which later commits are written into. */
  hold(reply: LoggedReply, commits: Commits): void {
    this.#held.push({ reply, commits, turn: this.#turn });
    this.#heldCharacters += reply.text.length;
    // The newest stays, since Aider's verdict on it is still to come.
    while (this.#held.length > 1 && this.#isFull()) this.#release(1);
  }

  noteEdit(): void {
    this.#hasUncommittedEdits = true;
  }

  /** `current` is the reply that Aider is acting on, if there is one. */
  noteCommit(id: string, current: LoggedReply | undefined): void {
    this.moveTo(id);
    for (const { reply, commits, turn } of this.#held) {
      if (reply === current && reply.outcome === "none") {
        // Aider saves the user's own changes before it applies the reply, which was written for those very files.
        Object.assign(commits, this.soFar());
        continue;
      }
      if (reply === current) commits.own ??= id;
      if (!commits.hasUncommittedEdits) commits.after ??= { id, isSameTurn: turn === this.#turn };
    }
    this.#release(this.#held.length - 1);
  }

  /** After a commit, or `/undo`. */
  moveTo(id: string): void {
    this.#ids = [...this.#ids.slice(-MOST_EARLIER), id];
    this.#turnOfLastCommit = this.#turn;
    this.#hasUncommittedEdits = false;
  }

  /** The replies of which no more will be learnt. */
  takeFinished(): LoggedReply[] {
    return this.#ready.splice(0);
  }

  /** When the chat is over. */
  takeAll(): LoggedReply[] {
    this.#release(this.#held.length);
    return this.takeFinished();
  }

  #isFull(): boolean {
    return this.#held.length > MOST_HELD.replies || this.#heldCharacters > MOST_HELD.characters;
  }

  #release(count: number): void {
    for (const { reply } of this.#held.splice(0, count)) {
      this.#heldCharacters -= reply.text.length;
      this.#ready.push(reply);
    }
  }
}
