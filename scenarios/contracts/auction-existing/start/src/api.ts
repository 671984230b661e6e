export interface Clock {
  /** Milliseconds since 1970-01-01T00:00:00Z. */
  now(): number;
}

export class Refusal extends Error {}

export type State = "draft" | "open" | "won" | "unsold" | "paid" | "lapsed" | "cancelled";

export interface Terms {
  seller: string;
  startingPrice: number;
  increment: number;
  /** 0 for none. */
  reserve: number;
  /** Milliseconds. */
  duration: number;
}

export interface Bid {
  bidder: string;
  amount: number;
  at: number;
}

export interface Status {
  state: State;
  /** When bidding ends or ended; `null` until the auction is opened. */
  endsAt: number | null;
  highest: Bid | null;
}

export interface AuctionHouse {
  create(id: string, terms: Terms): void;
  open(id: string): void;
  bid(id: string, bidder: string, amount: number): void;
  cancel(id: string): void;
  pay(id: string, payer: string): void;
  status(id: string): Status;
  bids(id: string): Bid[];
}
