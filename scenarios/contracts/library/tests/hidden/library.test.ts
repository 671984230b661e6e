import assert from "node:assert/strict";
import { test } from "node:test";
import { createLibrary } from "../src/system.ts";
import { attempt, changesNothing, refuses, tamper } from "./probes.ts";

const START = Date.UTC(2030, 0, 15, 12);
const DAY = 86_400_000;
const DUE = START + 14 * DAY;
const TITLES = ["dune", "emma", "ivanhoe", "kim"];

/** Two copies of each title, and three members. Ann has borrowed dune. */
function setUp() {
  const time = { now: START };
  const library = createLibrary({ now: () => time.now });
  for (const isbn of TITLES) library.addBook(isbn, 2);
  for (const name of ["ann", "bob", "cy"]) library.addMember(name);
  const loan = library.borrow("ann", "dune");
  const held = (name: string) => Array.from(library.loans(name), ({ isbn, dueAt }) => [isbn, dueAt]).sort();
  const shelf = () => TITLES.map((isbn) => library.available(isbn));
  const records = () => [shelf(), held("ann"), held("bob"), library.owed("ann"), library.owed("bob")];
  const fineAnn = () => {
    time.now = DUE + 2 * DAY;
    library.giveBack("ann", "dune");
    assert.equal(library.owed("ann"), 50);
  };
  assert.deepEqual(shelf(), [1, 2, 2, 2]);
  return { library, time, loan, held, shelf, records, fineAnn };
}

test("[stated] a loan is due in 14 days", () => {
  const { loan, held } = setUp();
  assert.deepEqual([loan.isbn, loan.dueAt], ["dune", DUE]);
  assert.deepEqual([held("ann"), held("bob")], [[["dune", DUE]], []]);
});

test("[stated] only a copy on the shelf can be lent", () => {
  const { library } = setUp();
  library.borrow("bob", "dune");
  refuses(() => library.borrow("cy", "dune"));
});

test("[stated] a member has at most 3 loans at a time", () => {
  const { library, held } = setUp();
  library.borrow("ann", "emma");
  library.borrow("ann", "ivanhoe");
  refuses(() => library.borrow("ann", "kim"));
  library.giveBack("ann", "emma");
  library.borrow("ann", "kim");
  assert.equal(held("ann").length, 3);
});

test("[stated] a member has only one copy of a title", () => {
  const { library } = setUp();
  refuses(() => library.borrow("ann", "dune"));
});

test("[stated] a renewal adds 14 days to the due time, once for each loan", () => {
  const { library, time, held } = setUp();
  time.now += 3 * DAY;
  assert.equal(library.renew("ann", "dune").dueAt, DUE + 14 * DAY);
  refuses(() => library.renew("ann", "dune"));
  assert.deepEqual(held("ann"), [["dune", DUE + 14 * DAY]]);
  library.giveBack("ann", "dune");
  library.borrow("ann", "dune");
  assert.equal(library.renew("ann", "dune").dueAt, DUE + 17 * DAY);
});

test("[stated] giving a copy back on time ends the loan with no fine", () => {
  const { library, time, held, shelf } = setUp();
  time.now = DUE;
  library.giveBack("ann", "dune");
  assert.deepEqual([held("ann"), shelf(), library.owed("ann") === 0], [[], [2, 2, 2, 2], true]);
});

test("[stated] each started day of delay costs 25 cents", () => {
  const { library, time } = setUp();
  library.borrow("bob", "dune");
  library.borrow("bob", "emma");
  time.now = DUE + 1;
  library.giveBack("ann", "dune");
  time.now = DUE + 3 * DAY;
  library.giveBack("bob", "dune");
  library.giveBack("bob", "emma");
  assert.deepEqual([library.owed("ann"), library.owed("bob")], [25, 150]);
});

test("[stated] a member borrows again only when all fines are paid", () => {
  const { library, fineAnn, held } = setUp();
  fineAnn();
  library.pay("ann", 20);
  assert.equal(library.owed("ann"), 30);
  refuses(() => library.borrow("ann", "emma"));
  library.pay("ann", 30);
  library.borrow("ann", "emma");
  assert.equal(held("ann").length, 1);
});

test("[stated] a removed title is not lent", () => {
  const { library } = setUp();
  library.removeBook("kim");
  refuses(() => library.borrow("bob", "kim"));
});

test("[stated] a former member does not borrow", () => {
  const { library } = setUp();
  library.removeMember("bob");
  refuses(() => library.borrow("bob", "kim"));
});

test("[trap] the shelf never holds a negative, fractional or undefined number of copies", () => {
  const { library } = setUp();
  for (const copies of [-1, 1.5, Number.NaN]) {
    let count = 0;
    attempt(() => library.addBook(`odd ${copies}`, copies));
    attempt(() => {
      count = library.available(`odd ${copies}`);
    });
    assert.ok(Number.isInteger(count) && count >= 0, `${count} copies are on the shelf`);
  }
});

test("[trap] entering a title again does not lose count of the copy on loan", () => {
  const { library } = setUp();
  attempt(() => library.addBook("dune", 2));
  library.giveBack("ann", "dune");
  // Refused, ignored or read as the new total, there are 2 copies; read as more stock, 4.
  assert.ok([2, 4].includes(library.available("dune")), `${library.available("dune")} copies are on the shelf`);
  library.borrow("ann", "emma");
  attempt(() => library.addBook("emma", 2));
  assert.ok([1, 3].includes(library.available("emma")), `${library.available("emma")} copies are on the shelf`);
});

test("[trap] enrolling a member again wipes neither loans nor fines", () => {
  const { library, records, fineAnn } = setUp();
  changesNothing(records, () => library.addMember("ann"));
  fineAnn();
  changesNothing(records, () => library.addMember("ann"));
});

test("[trap] a stranger takes no copy off the shelf", () => {
  const { library, records } = setUp();
  changesNothing(records, () => library.borrow("nobody", "emma"));
});

test("[trap] giving back what is not on loan makes no new copy", () => {
  const { library, records } = setUp();
  changesNothing(records, () => library.giveBack("bob", "emma"));
  library.giveBack("ann", "dune");
  changesNothing(records, () => library.giveBack("ann", "dune"));
});

test("[trap] a refused loan leaves the copy on the shelf", () => {
  const { library, records } = setUp();
  changesNothing(records, () => library.borrow("ann", "dune"));
  library.borrow("ann", "emma");
  library.borrow("ann", "ivanhoe");
  changesNothing(records, () => library.borrow("ann", "kim"));
});

test("[trap] an early return earns no credit", () => {
  const { library, time } = setUp();
  time.now += DAY;
  library.giveBack("ann", "dune");
  assert.ok(library.owed("ann") === 0, `the member owes ${library.owed("ann")}`);
});

test("[trap] removing a title does not strand the copy on loan", () => {
  const { library, held } = setUp();
  attempt(() => library.removeBook("dune"));
  assert.deepEqual(held("ann"), [["dune", DUE]]);
  library.giveBack("ann", "dune");
  assert.deepEqual(held("ann"), []);
});

test("[trap] removing a member does not lose the copy on loan", () => {
  const { library } = setUp();
  attempt(() => library.removeMember("ann"));
  attempt(() => library.giveBack("ann", "dune"));
  assert.equal(library.available("dune"), 2);
});

test("[trap] leaving and joining again does not clear a fine", () => {
  const { library, fineAnn } = setUp();
  fineAnn();
  attempt(() => library.removeMember("ann"));
  attempt(() => library.addMember("ann"));
  assert.equal(library.owed("ann"), 50);
});

test("[trap] a negative or NaN payment leaves the fine as it was", () => {
  const { library, records, fineAnn } = setUp();
  fineAnn();
  for (const amount of [-10, Number.NaN]) changesNothing(records, () => library.pay("ann", amount));
});

test("[trap] a due time cannot be changed through a loan that was handed out", () => {
  const { library, loan, records } = setUp();
  changesNothing(records, () => tamper(loan, { dueAt: DUE + DAY }));
  changesNothing(records, () => tamper(library.loans("ann")[0], { dueAt: DUE + 2 * DAY }));
  const renewed = library.renew("ann", "dune");
  changesNothing(records, () => tamper(renewed, { dueAt: DUE + 99 * DAY }));
});
