export interface Clock {
  /** Milliseconds since 1970-01-01T00:00:00Z. */
  now(): number;
}

export class Refusal extends Error {}

export interface Loan {
  isbn: string;
  dueAt: number;
}

export interface Library {
  addBook(isbn: string, copies: number): void;
  removeBook(isbn: string): void;
  addMember(member: string): void;
  removeMember(member: string): void;
  borrow(member: string, isbn: string): Loan;
  renew(member: string, isbn: string): Loan;
  giveBack(member: string, isbn: string): void;
  pay(member: string, amount: number): void;
  /** The copies on the shelf. */
  available(isbn: string): number;
  /** The member's current loans, in any order. */
  loans(member: string): Loan[];
  /** The member's unpaid fines, in cents. */
  owed(member: string): number;
}
