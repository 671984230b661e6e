// Ignores repeated calls, reads a second addBook as the new total, lets titles and members go while their loans and
// fines live on, takes overpayment, and hands out frozen loans in place of copies.
import { type Clock, type Library, type Loan, Refusal } from "./api.ts";

const DAY = 86_400_000;

type Lent = Readonly<Loan & { member: string; renewals: number }>;

export function createLibrary(clock: Clock): Library {
  const stock = new Map<string, number>();
  const members = new Set<string>();
  const debts = new Map<string, number>();
  let ledger: Lent[] = [];

  const out = (isbn: string) => ledger.filter((loan) => loan.isbn === isbn).length;
  const available = (isbn: string) => Math.max(0, (stock.get(isbn) ?? 0) - out(isbn));
  const loans = (member: string) => ledger.filter((loan) => loan.member === member);
  const owed = (member: string) => debts.get(member) ?? 0;
  const held = (member: string, isbn: string) => loans(member).find((loan) => loan.isbn === isbn);
  const record = (loan: Lent, replaced?: Lent) => {
    ledger = [...ledger.filter((other) => other !== replaced), Object.freeze(loan)];
    return loan;
  };

  return {
    addBook(isbn, copies) {
      if (!Number.isInteger(copies) || copies < out(isbn)) throw new Refusal("bad number of copies");
      stock.set(isbn, copies);
    },
    removeBook(isbn) {
      stock.delete(isbn);
    },
    addMember(member) {
      members.add(member);
    },
    removeMember(member) {
      members.delete(member);
    },
    borrow(member, isbn) {
      const entitled = members.has(member) && owed(member) === 0 && loans(member).length < 3;
      if (!entitled || held(member, isbn) || available(isbn) === 0) throw new Refusal("cannot lend");
      return record({ member, isbn, dueAt: clock.now() + 14 * DAY, renewals: 0 });
    },
    renew(member, isbn) {
      const loan = held(member, isbn);
      if (!loan || loan.renewals > 0 || clock.now() > loan.dueAt) throw new Refusal("cannot renew");
      return record({ ...loan, dueAt: loan.dueAt + 14 * DAY, renewals: 1 }, loan);
    },
    giveBack(member, isbn) {
      const loan = held(member, isbn);
      if (!loan) return;
      ledger = ledger.filter((other) => other !== loan);
      const delay = clock.now() - loan.dueAt;
      if (delay > 0) debts.set(member, owed(member) + 25 * Math.ceil(delay / DAY));
    },
    pay(member, amount) {
      if (!Number.isFinite(amount) || amount < 0) throw new Refusal("not an amount");
      debts.set(member, Math.max(0, owed(member) - Math.floor(amount)));
    },
    available,
    loans,
    owed,
  };
}
