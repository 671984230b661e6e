"""Customer statements: what happened on an account, and how old its debts are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ledger.aging import DEFAULT_LIMITS, age, owed_on
from ledger.invoices import Invoice, State
from ledger.money import Money, total
from ledger.periods import Period
from ledger.tax import Buyer

DATE_WIDTH = 12
TEXT_WIDTH = 32
AMOUNT_WIDTH = 13


@dataclass(frozen=True)
class Entry:
    """One movement on the account. What the buyer owes is positive."""

    on: date
    text: str
    amount: Money


@dataclass(frozen=True)
class Statement:
    buyer: Buyer
    period: Period
    opening: Money
    entries: list[Entry]
    aging: dict[str, Money]

    @property
    def currency(self) -> str:
        return self.opening.currency

    @property
    def closing(self) -> Money:
        return self.opening + total((entry.amount for entry in self.entries), self.currency)

    @property
    def overdue(self) -> Money:
        return self.closing - self.aging["current"]

    def running_balances(self) -> list[Money]:
        """The balance after each entry."""
        balances = []
        balance = self.opening
        for entry in self.entries:
            balance += entry.amount
            balances.append(balance)
        return balances


@dataclass(frozen=True)
class Reminder:
    """Level 1 is a friendly note, level 3 the last letter before collection."""

    number: str
    level: int
    owed: Money


def build(
    buyer: Buyer, invoices: Iterable[Invoice], period: Period, currency: str, limits: Sequence[int] = DEFAULT_LIMITS
) -> Statement:
    """One buyer's statement. Invoices of other buyers or in other currencies are left out."""
    own = [invoice for invoice in invoices if invoice.buyer == buyer and invoice.currency == currency]
    movements = _movements(own)
    opening = total((entry.amount for entry in movements if entry.on < period.start), currency)
    entries = [entry for entry in movements if entry.on in period]
    last_day = period.end - timedelta(days=1)
    return Statement(buyer, period, opening, entries, age(own, last_day, currency))


def build_all(invoices: Sequence[Invoice], period: Period) -> list[Statement]:
    """A statement for every account that moved in the period or is not settled, by name."""
    accounts = dict.fromkeys((invoice.buyer, invoice.currency) for invoice in invoices)
    statements = [build(buyer, invoices, period, currency) for buyer, currency in accounts]
    wanted = [statement for statement in statements if statement.entries or statement.closing]
    return sorted(wanted, key=lambda statement: (statement.buyer.name.casefold(), statement.currency))


def reminders(invoices: Iterable[Invoice], on: date) -> list[Reminder]:
    """The invoices to chase on a day, the most urgent first. We wait a week before the first note."""
    found = []
    for invoice in invoices:
        owed = owed_on(invoice, on)
        if not owed or invoice.number is None or invoice.due is None:
            continue
        late = (on - invoice.due).days
        if late > 45:
            found.append(Reminder(invoice.number, 3, owed))
        elif late > 21:
            found.append(Reminder(invoice.number, 2, owed))
        elif late > 7:
            found.append(Reminder(invoice.number, 1, owed))
    return sorted(found, key=lambda reminder: (-reminder.level, reminder.number))


def days_to_pay(invoices: Iterable[Invoice]) -> int | None:
    """How many days paid invoices took on average from issue to their last payment."""
    waits = [
        (max(payment.on for payment in invoice.payments) - invoice.issued).days
        for invoice in invoices
        if invoice.state is State.PAID and invoice.issued is not None and invoice.payments
    ]
    if not waits:
        return None
    return round(sum(waits) / len(waits))


def render(statement: Statement) -> str:
    """The statement as plain text."""
    rule = "-" * (DATE_WIDTH + TEXT_WIDTH + 2 * AMOUNT_WIDTH)
    rows = [
        f"Statement for {statement.buyer.name}",
        f"{statement.period}, in {statement.currency}",
        "",
        _row("Date", "Text", "Amount", "Balance"),
        rule,
        _row("", "Opening balance", "", statement.opening.decimal()),
    ]
    for entry, balance in zip(statement.entries, statement.running_balances(), strict=True):
        rows.append(_row(str(entry.on), entry.text, entry.amount.decimal(), balance.decimal()))
    rows.append(rule)
    rows.append(_row("", "Closing balance", "", statement.closing.decimal()))
    if statement.overdue:
        rows.extend(["", "Days overdue"])
        for label, amount in statement.aging.items():
            if amount:
                rows.append(_row("", label, amount.decimal(), ""))
    return "\n".join(rows) + "\n"


def render_overview(statements: Sequence[Statement], currency: str) -> str:
    """One row per account in a currency, with its debts by age."""
    shown = [statement for statement in statements if statement.currency == currency and statement.closing]
    if not shown:
        return f"Nothing is owed in {currency}.\n"
    labels = list(shown[0].aging)
    table = [["Customer", *labels]]
    for statement in shown:
        table.append([statement.buyer.name, *(statement.aging[label].decimal() for label in labels)])
    sums = [total((statement.aging[label] for statement in shown), currency) for label in labels]
    table.append(["Total", *(amount.decimal() for amount in sums)])
    rows = []
    for name, *figures in table:
        rows.append(_fit(name) + "".join(figure.rjust(AMOUNT_WIDTH) for figure in figures))
    return "\n".join(rows) + "\n"


def _row(day: str, text: str, amount: str, balance: str) -> str:
    row = day.ljust(DATE_WIDTH) + _fit(text) + amount.rjust(AMOUNT_WIDTH) + balance.rjust(AMOUNT_WIDTH)
    return row.rstrip()


def _fit(text: str) -> str:
    if len(text) > TEXT_WIDTH:
        return text[: TEXT_WIDTH - 3] + "..."
    return text.ljust(TEXT_WIDTH)


def _movements(invoices: Iterable[Invoice]) -> list[Entry]:
    """Everything that was ever booked, by date. On one day, invoices come before payments."""
    charges = []
    payments = []
    for invoice in invoices:
        if invoice.issued is None or invoice.state is State.VOID:
            continue
        charges.append(Entry(invoice.issued, f"Invoice {invoice.number}", invoice.gross))
        for payment in invoice.payments:
            payments.append(Entry(payment.on, f"Payment for {invoice.number}", -payment.amount))
    return sorted(charges + payments, key=lambda entry: entry.on)