import type { Commits, Exchange } from "./exchange.js";

const MOST_EARLIER = 3;
/** Past this, a failed reply does without the commit that may follow it, so that memory stays bounded. */
const MOST_HELD = { replies: 200, characters: 8_000_000 };

/** Places replies between the commits of their chat. A reply is held back until the commit after it is known. */
export class CommitTrail {
  #ids: string[] = [];
  #turn = 0;
  #committedInTurn = -1;
  /** Edits were written that no commit holds, so the last commit no longer shows the files. */
  #isDirty = false;
  #held: { exchange: Exchange; turn: number; isBehind: boolean }[] = [];
  #heldCharacters = 0;
  #ready: Exchange[] = [];

  newTurn(): void {
    this.#turn += 1;
  }

  /** For a reply that Aider has not yet acted on. */
  now(): Commits {
    const id = this.#isDirty ? undefined : this.#ids.at(-1);
    const before = id === undefined ? undefined : { id, isSameTurn: this.#committedInTurn === this.#turn };
    return { before, earlier: this.#ids.slice(0, -1) };
  }

  hold(exchange: Exchange): void {
    this.#held.push({ exchange, turn: this.#turn, isBehind: this.#isDirty });
    this.#heldCharacters += exchange.reply.length;
    while (this.#held.length > MOST_HELD.replies || this.#heldCharacters > MOST_HELD.characters) {
      // The newest is still hearing its verdict.
      const [oldest] = this.#held.length > 1 ? this.#held.splice(0, 1) : [];
      if (!oldest) break;
      this.#heldCharacters -= oldest.exchange.reply.length;
      this.#ready.push(oldest.exchange);
    }
  }

  edited(): void {
    this.#isDirty = true;
  }

  /** `savesUsersWork`: made before the current reply is applied, of changes that were there when it was written. */
  committed(id: string, savesUsersWork: boolean): void {
    const current = this.#held.at(-1);
    this.moveTo(id);
    if (savesUsersWork && current) {
      current.exchange.commits = this.now();
      current.isBehind = false;
    }
    for (const { exchange, turn, isBehind } of this.#held) {
      const isOwn = savesUsersWork && exchange === current?.exchange;
      if (exchange.commits && !isBehind && !isOwn) exchange.commits.after ??= { id, isSameTurn: turn === this.#turn };
    }
    this.#release(current ? 1 : 0);
  }

  /** After `/undo`, too. */
  moveTo(id: string): void {
    this.#ids = [...this.#ids.slice(-MOST_EARLIER), id];
    this.#committedInTurn = this.#turn;
    this.#isDirty = false;
  }

  /** The replies of which no more will be learnt. With `all`, the chat is over. */
  finished(all = false): Exchange[] {
    if (all) this.#release(0);
    return this.#ready.splice(0);
  }

  #release(keep: number): void {
    this.#ready.push(...this.#held.splice(0, this.#held.length - keep).map(({ exchange }) => exchange));
    this.#heldCharacters = this.#held[0]?.exchange.reply.length ?? 0;
  }
}
