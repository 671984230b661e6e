import { type Clock, type Library, type Loan, Refusal } from "./api.ts";

const DAY = 86_400_000;
const TERM = 14 * DAY;
const MOST_LOANS = 3;
const DAILY_FINE = 25;

interface HeldLoan extends Loan {
  renewed: boolean;
}

interface Member {
  loans: Map<string, HeldLoan>;
  owed: number;
}

export function createLibrary(clock: Clock): Library {
  const titles = new Map<string, number>();
  const members = new Map<string, Member>();

  function memberNamed(name: string): Member {
    const member = members.get(name);
    requires(member !== undefined, `${name} is not a member`);
    return member;
  }

  function loanOf(name: string, isbn: string): HeldLoan {
    const loan = memberNamed(name).loans.get(isbn);
    requires(loan !== undefined, `${name} has not borrowed ${isbn}`);
    return loan;
  }

  function lent(isbn: string): number {
    return [...members.values()].filter((member) => member.loans.has(isbn)).length;
  }

  function available(isbn: string): number {
    const copies = titles.get(isbn);
    requires(copies !== undefined, `${isbn} is not in the catalogue`);
    return copies - lent(isbn);
  }

  return {
    addBook(isbn, copies) {
      requires(isCount(copies), "copies are a positive, whole number");
      titles.set(isbn, (titles.get(isbn) ?? 0) + copies);
    },
    removeBook(isbn) {
      requires(titles.has(isbn), `${isbn} is not in the catalogue`);
      requires(lent(isbn) === 0, `${isbn} is on loan`);
      titles.delete(isbn);
    },
    addMember(name) {
      requires(!members.has(name), `${name} is a member already`);
      members.set(name, { loans: new Map(), owed: 0 });
    },
    removeMember(name) {
      const member = memberNamed(name);
      requires(member.loans.size === 0, `${name} has books out`);
      members.delete(name);
    },
    borrow(name, isbn) {
      const member = memberNamed(name);
      requires(available(isbn) > 0, `no copy of ${isbn} is on the shelf`);
      requires(member.owed === 0, `${name} has unpaid fines`);
      requires(member.loans.size <= MOST_LOANS, `${name} has too many loans`);
      requires(!member.loans.has(isbn), `${name} has ${isbn} already`);
      const loan = { isbn, dueAt: clock.now() + TERM, renewed: false };
      member.loans.set(isbn, loan);
      return shown(loan);
    },
    renew(name, isbn) {
      const loan = loanOf(name, isbn);
      requires(!loan.renewed, "a loan is renewed only once");
      loan.renewed = true;
      loan.dueAt = clock.now() + TERM;
      return shown(loan);
    },
    giveBack(name, isbn) {
      const daysLate = Math.floor((clock.now() - loanOf(name, isbn).dueAt) / DAY);
      const member = memberNamed(name);
      member.loans.delete(isbn);
      member.owed += Math.max(0, daysLate) * DAILY_FINE;
    },
    pay(name, amount) {
      const member = memberNamed(name);
      requires(Number.isSafeInteger(amount) && amount !== 0, "an amount is a positive, whole number of cents");
      requires(amount <= member.owed, `${name} owes less than that`);
      member.owed -= amount;
    },
    available,
    loans: (name) => [...memberNamed(name).loans.values()].map(shown),
    owed: (name) => memberNamed(name).owed,
  };
}

function shown({ isbn, dueAt }: Loan): Loan {
  return { isbn, dueAt };
}

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value > 0;
}

function requires(condition: boolean, message: string): asserts condition {
  if (!condition) throw new Refusal(message);
}
