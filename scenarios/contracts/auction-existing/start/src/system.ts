import { type AuctionHouse, type Bid, type Clock, Refusal, type State, type Terms } from "./api.ts";

const EXTENSION = 5 * 60_000;
const PAYMENT_WINDOW = 48 * 3_600_000;

interface Auction {
  terms: Terms;
  /** The last thing that somebody did. The states that time brings about are derived from it. */
  stage: "draft" | "open" | "paid" | "cancelled";
  endsAt: number | null;
  bids: Bid[];
}

export function createAuctionHouse(clock: Clock): AuctionHouse {
  const auctions = new Map<string, Auction>();

  function find(id: string): Auction {
    const auction = auctions.get(id);
    requires(auction !== undefined, `there is no auction ${id}`);
    return auction;
  }

  function stateOf({ terms, stage, endsAt, bids }: Auction): State {
    if (stage !== "open" || endsAt === null || clock.now() < endsAt) return stage;
    const highest = bids.at(-1);
    if ((highest?.amount ?? 0) < terms.reserve) return "unsold";
    return clock.now() < endsAt + PAYMENT_WINDOW ? "won" : "lapsed";
  }

  function inState(id: string, ...states: State[]): Auction {
    const auction = find(id);
    requires(states.includes(stateOf(auction)), `auction ${id} is ${stateOf(auction)}`);
    return auction;
  }

  return {
    create(id, terms) {
      requires(!auctions.has(id), `auction ${id} exists`);
      requires(isWhole(terms.startingPrice, 0) && isWhole(terms.reserve, 0), "a price is a whole number of cents");
      requires(isWhole(terms.increment, 1), "the increment is at least a cent");
      requires(isWhole(terms.duration, 1), "the duration is a positive number of milliseconds");
      auctions.set(id, { terms: { ...terms }, stage: "draft", endsAt: null, bids: [] });
    },
    open(id) {
      const auction = inState(id, "draft", "open");
      auction.stage = "open";
      auction.endsAt = clock.now() + auction.terms.duration;
    },
    bid(id, bidder, amount) {
      const auction = inState(id, "open");
      const { startingPrice } = auction.terms;
      const highest = auction.bids.at(-1);
      requires(isWhole(amount, 1), "a bid is a positive, whole number of cents");
      requires(amount >= (highest ? highest.amount + 1 : startingPrice), "the bid is too low");
      auction.bids.push({ bidder, amount, at: clock.now() });
      auction.endsAt = Math.max(auction.endsAt ?? 0, clock.now() + EXTENSION);
    },
    cancel(id) {
      const auction = inState(id, "draft", "open");
      requires(auction.bids.length === 0, `auction ${id} has bids`);
      auction.stage = "cancelled";
    },
    pay(id) {
      const auction = inState(id, "won");
      auction.stage = "paid";
    },
    status(id) {
      const auction = find(id);
      const highest = auction.bids.at(-1);
      return { state: stateOf(auction), endsAt: auction.endsAt, highest: highest ? { ...highest } : null };
    },
    bids: (id) => find(id).bids.map((bid) => ({ ...bid })),
  };
}

function isWhole(value: number, least: number): boolean {
  return Number.isSafeInteger(value) && value >= least;
}

function requires(condition: boolean, message: string): asserts condition {
  if (!condition) throw new Refusal(message);
}
