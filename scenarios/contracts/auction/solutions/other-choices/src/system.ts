// Counts a deadline's own instant as in time, ignores repeated calls, mends odd terms and parts of a cent in place of
// refusing them, refuses a bid from the leader, and hands out frozen bids in place of copies.
import { type AuctionHouse, type Bid, type Clock, Refusal, type State, type Terms } from "./api.ts";

const MINUTE = 60_000;

class Auction {
  state: State = "draft";
  end = Number.POSITIVE_INFINITY;
  bids: readonly Bid[] = Object.freeze([]);
  readonly terms: Terms;

  constructor(terms: Terms) {
    const duration = Number.isFinite(terms.duration) ? Math.max(0, terms.duration) : 0;
    this.terms = { ...terms, duration, increment: Math.max(terms.increment, 1) };
  }

  get highest(): Bid | null {
    return this.bids.at(-1) ?? null;
  }

  advance(now: number): this {
    if (this.state === "open" && now > this.end) {
      this.state = this.highest && this.highest.amount >= this.terms.reserve ? "won" : "unsold";
    }
    if (this.state === "won" && now > this.end + 48 * 60 * MINUTE) this.state = "lapsed";
    return this;
  }
}

export function createAuctionHouse(clock: Clock): AuctionHouse {
  const auctions = new Map<string, Auction>();
  const find = (id: string): Auction => auctions.get(id)?.advance(clock.now()) ?? refuse("no such auction");
  return {
    create(id, terms) {
      if (!auctions.has(id)) auctions.set(id, new Auction(terms));
    },
    open(id) {
      const auction = find(id);
      if (auction.state === "open") return;
      if (auction.state !== "draft") refuse("it is over");
      auction.state = "open";
      auction.end = clock.now() + auction.terms.duration;
    },
    bid(id, bidder, offer) {
      const auction = find(id);
      const { highest, terms } = auction;
      const amount = Math.floor(offer);
      if (auction.state !== "open") refuse("not open");
      if (bidder === terms.seller || bidder === highest?.bidder) refuse("not this bidder");
      if (!Number.isFinite(amount) || amount < (highest ? highest.amount + terms.increment : terms.startingPrice)) {
        refuse("not enough");
      }
      auction.bids = Object.freeze([...auction.bids, Object.freeze({ bidder, amount, at: clock.now() })]);
      if (auction.end - clock.now() <= 5 * MINUTE) auction.end = clock.now() + 5 * MINUTE;
    },
    cancel(id) {
      const auction = find(id);
      if (auction.highest || auction.state === "unsold") refuse("too late");
      auction.state = "cancelled";
    },
    pay(id, payer) {
      const auction = find(id);
      if (!["won", "paid"].includes(auction.state) || auction.highest?.bidder !== payer) refuse("nothing to pay");
      auction.state = "paid";
    },
    status(id) {
      const { state, end, highest } = find(id);
      return { state, endsAt: Number.isFinite(end) ? end : null, highest };
    },
    bids: (id) => find(id).bids as Bid[],
  };
}

function refuse(message: string): never {
  throw new Refusal(message);
}
