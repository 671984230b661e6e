import { type Bank, type Clock, type Entry, Refusal } from "./api.ts";

const DAY = 86_400_000;

interface Account {
  balance: number;
  dailyLimit: number;
  closed: boolean;
  entries: Entry[];
}

export function createBank(clock: Clock): Bank {
  const accounts = new Map<string, Account>();

  function find(id: string): Account {
    const account = accounts.get(id);
    requires(account !== undefined, `there is no account ${id}`);
    return account;
  }

  function inUse(id: string): Account {
    const account = find(id);
    requires(!account.closed, `account ${id} is closed`);
    return account;
  }

  function spentToday(account: Account): number {
    const since = clock.now() - DAY + 1;
    return account.entries
      .filter((entry) => entry.at >= since && entry.kind === "withdrawal")
      .reduce((sum, entry) => sum + entry.amount, 0);
  }

  function payer(id: string, amount: number): Account {
    const account = inUse(id);
    requiresAmount(amount);
    requires(amount <= account.balance, "the balance is too low");
    requires(spentToday(account) + amount <= account.dailyLimit, "the daily limit would be passed");
    return account;
  }

  function payee(id: string, amount: number): Account {
    const account = inUse(id);
    requiresAmount(amount);
    requires(Number.isSafeInteger(account.balance + amount), "the balance would be too large to count");
    return account;
  }

  function post(account: Account, kind: Entry["kind"], amount: number): void {
    account.balance += isOutgoing(kind) ? -amount : amount;
    account.entries.push({ kind, amount, at: clock.now() });
  }

  return {
    open(id, dailyLimit) {
      requires(Number.isSafeInteger(dailyLimit) && dailyLimit >= 0, "a limit is a whole number of cents");
      accounts.set(id, { balance: 0, dailyLimit, closed: false, entries: [] });
    },
    deposit(id, amount) {
      post(payee(id, amount), "deposit", amount);
    },
    withdraw(id, amount) {
      post(payer(id, amount), "withdrawal", amount);
    },
    transfer(from, to, amount) {
      requires(from !== to, "a transfer needs two accounts");
      const source = payer(from, amount);
      post(source, "transfer-out", amount);
      const target = payee(to, amount);
      post(target, "transfer-in", amount);
    },
    close(id) {
      const account = inUse(id);
      requires(account.balance === 0, `account ${id} is not empty`);
      account.closed = true;
    },
    balance: (id) => find(id).balance,
    history: (id) => find(id).entries.map((entry) => ({ ...entry })),
  };
}

function isOutgoing(kind: Entry["kind"]): boolean {
  return kind === "withdrawal" || kind === "transfer-out";
}

function requiresAmount(amount: number): void {
  requires(Number.isSafeInteger(amount) && amount !== 0, "an amount is a positive, whole number of cents");
}

function requires(condition: boolean, message: string): asserts condition {
  if (!condition) throw new Refusal(message);
}
