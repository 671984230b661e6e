export interface Clock {
  /** Milliseconds since 1970-01-01T00:00:00Z. */
  now(): number;
}

export class Refusal extends Error {}

export interface Entry {
  kind: "deposit" | "withdrawal" | "transfer-in" | "transfer-out";
  /** The sum that moved, with no sign. */
  amount: number;
  at: number;
}

export interface Bank {
  open(id: string, dailyLimit: number): void;
  deposit(id: string, amount: number): void;
  withdraw(id: string, amount: number): void;
  transfer(from: string, to: string, amount: number): void;
  close(id: string): void;
  balance(id: string): number;
  history(id: string): Entry[];
}
