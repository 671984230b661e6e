// Ignores what the reference refuses where that is harmless, rounds parts of a cent, forgets closed accounts,
// and hands out frozen records in place of copies.
import { type Bank, type Clock, type Entry, Refusal } from "./api.ts";

class BankRefusal extends Refusal {}

class Account {
  balance = 0;
  entries: readonly Entry[] = Object.freeze([]);
  readonly spent = new Map<string, number>();
  readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  take(kind: Entry["kind"], amount: number, at: number): void {
    const day = new Date(at).toISOString().slice(0, 10);
    const spent = (this.spent.get(day) ?? 0) + amount;
    if (amount > this.balance || spent > this.limit) throw new BankRefusal("not covered");
    this.spent.set(day, spent);
    this.move(kind, -amount, at);
  }

  move(kind: Entry["kind"], change: number, at: number): void {
    if (change === 0) return;
    this.balance += change;
    this.entries = Object.freeze([...this.entries, Object.freeze({ kind, amount: Math.abs(change), at })]);
  }
}

export function createBank(clock: Clock): Bank {
  const accounts = new Map<string, Account>();
  const find = (id: string): Account => {
    const account = accounts.get(id);
    if (!account) throw new BankRefusal("no such account");
    return account;
  };
  return {
    open(id, dailyLimit) {
      if (!accounts.has(id)) accounts.set(id, new Account(dailyLimit));
    },
    deposit: (id, amount) => find(id).move("deposit", cents(amount), clock.now()),
    withdraw: (id, amount) => find(id).take("withdrawal", cents(amount), clock.now()),
    transfer(from, to, amount) {
      const [source, target] = [find(from), find(to)];
      if (source === target) return;
      source.take("transfer-out", cents(amount), clock.now());
      target.move("transfer-in", cents(amount), clock.now());
    },
    close(id) {
      if (find(id).balance > 0) throw new BankRefusal("not empty");
      accounts.delete(id);
    },
    balance: (id) => find(id).balance,
    history: (id) => find(id).entries as Entry[],
  };
}

function cents(amount: number): number {
  if (!Number.isFinite(amount) || amount < 0) throw new BankRefusal("not an amount");
  return Math.round(amount);
}
