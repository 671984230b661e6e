"""Invoices, from draft to paid.

Only a draft can be edited. Issuing gives it a number and a due date, and from
then on it can only be paid or voided.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import Enum
from fractions import Fraction

from ledger import tax
from ledger.money import Money, total
from ledger.subscriptions import Charge
from ledger.tax import Buyer, Category, TaxLine

WIDTH = 60


class InvoiceError(Exception):
    """The invoice's state does not allow the request."""


class State(Enum):
    DRAFT = "draft"
    OPEN = "open"
    PAID = "paid"
    VOID = "void"


@dataclass(frozen=True)
class Line:
    description: str
    unit_price: Money
    quantity: int = 1
    category: Category = Category.STANDARD

    @property
    def amount(self) -> Money:
        return self.unit_price.times(self.quantity)


@dataclass(frozen=True)
class Payment:
    on: date
    amount: Money
    reference: str = ""


class Numbering:
    """Invoice numbers without gaps, starting again each year: INV-2024-0001."""

    def __init__(self, prefix: str = "INV") -> None:
        self.prefix = prefix
        self._last: dict[int, int] = {}

    def take(self, on: date) -> str:
        self._last[on.year] = self._last.get(on.year, 0) + 1
        return f"{self.prefix}-{on.year}-{self._last[on.year]:04d}"


class Invoice:
    def __init__(self, buyer: Buyer, currency: str, payment_days: int = 14) -> None:
        self.buyer = buyer
        self.currency = currency
        self.payment_days = payment_days
        self.state = State.DRAFT
        self.number: str | None = None
        self.issued: date | None = None
        self.lines: list[Line] = []
        self.payments: list[Payment] = []
        self.discount_percent = 0

    # Editing

    def add_line(self, line: Line) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be edited")
        if line.unit_price.currency != self.currency:
            raise InvoiceError(f"the invoice is in {self.currency}")
        if line.quantity < 1:
            raise ValueError("the quantity must be at least 1")
        self.lines.append(line)

    def add_charges(self, charges: Iterable[Charge]) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be edited")
        lines = [Line(f"{charge.description} ({charge.period})", charge.amount) for charge in charges]
        if any(line.unit_price.currency != self.currency for line in lines):
            raise InvoiceError(f"the invoice is in {self.currency}")
        self.lines.extend(lines)

    def set_quantity(self, index: int, quantity: int) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be edited")
        if quantity < 1:
            raise ValueError("the quantity must be at least 1")
        self.lines[index] = replace(self.lines[index], quantity=quantity)

    def remove_line(self, index: int) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be edited")
        del self.lines[index]

    def set_discount(self, percent: int) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be edited")
        if not 0 <= percent <= 100:
            raise ValueError("the discount must be from 0 to 100 percent")
        self.discount_percent = percent

    # Amounts

    @property
    def subtotal(self) -> Money:
        return total((line.amount for line in self.lines), self.currency)

    @property
    def discount(self) -> Money:
        """The discount applies to what is charged. It does not shrink a credit."""
        charged = total((line.amount for line in self.lines if line.amount.minor > 0), self.currency)
        return charged.times(Fraction(self.discount_percent, 100))

    @property
    def net(self) -> Money:
        return self.subtotal - self.discount

    @property
    def taxes(self) -> list[TaxLine]:
        amounts = [line.amount for line in self.lines]
        if self.discount:
            shares = self.discount.allocate([max(amount.minor, 0) for amount in amounts])
            amounts = [amount - share for amount, share in zip(amounts, shares, strict=True)]
        categories = [line.category for line in self.lines]
        return tax.breakdown(self.buyer, zip(categories, amounts, strict=True), on=self.issued)

    @property
    def gross(self) -> Money:
        return self.net + total((line.tax for line in self.taxes), self.currency)

    @property
    def paid(self) -> Money:
        return total((payment.amount for payment in self.payments), self.currency)

    @property
    def balance(self) -> Money:
        """What the buyer still owes."""
        if self.state is State.VOID:
            return Money(0, self.currency)
        return self.gross - self.paid

    @property
    def due(self) -> date | None:
        if self.issued is None:
            return None
        return self.issued + timedelta(days=self.payment_days)

    def is_overdue(self, on: date) -> bool:
        return self.state is State.OPEN and self.due is not None and on > self.due

    # Life cycle

    def issue(self, on: date, numbering: Numbering) -> None:
        if self.state is not State.DRAFT:
            raise InvoiceError("only a draft can be issued")
        if not self.lines:
            raise InvoiceError("the invoice has no lines")
        preview = self.copy_as_draft()
        preview.issued = on
        if preview.gross.minor < 0:
            raise InvoiceError("the credits exceed the charges")
        self.number = numbering.take(on)
        self.issued = on
        self.state = State.OPEN
        if not self.balance:
            self.state = State.PAID

    def pay(self, amount: Money, on: date, reference: str = "") -> None:
        if self.state is not State.OPEN:
            raise InvoiceError("the invoice is not open")
        if amount.currency != self.currency:
            raise InvoiceError(f"the invoice is in {self.currency}")
        if amount.minor <= 0:
            raise ValueError("the amount must be positive")
        if self.balance < amount:
            raise InvoiceError(f"only {self.balance} is owed")
        self.payments.append(Payment(on, amount, reference))
        if not self.balance:
            self.state = State.PAID

    def void(self) -> None:
        if self.state is not State.OPEN:
            raise InvoiceError("the invoice is not open")
        if self.payments:
            raise InvoiceError("the invoice has payments")
        self.state = State.VOID

    def copy_as_draft(self) -> Invoice:
        """A new draft with the same content, to replace a voided invoice."""
        draft = Invoice(self.buyer, self.currency, self.payment_days)
        draft.lines = list(self.lines)
        draft.discount_percent = self.discount_percent
        return draft


def render(invoice: Invoice) -> str:
    """The invoice as plain text, for the body of an email."""
    rows = [f"Invoice {invoice.number or '(draft)'}", invoice.buyer.name]
    if invoice.issued is not None:
        rows.append(f"Issued {invoice.issued}, due {invoice.due}")
    rows.append("-" * WIDTH)
    for line in invoice.lines:
        prefix = f"{line.quantity} x " if line.quantity > 1 else ""
        rows.append(_row(prefix + line.description, line.amount))
    rows.append("-" * WIDTH)
    if invoice.discount:
        rows.append(_row(f"Discount {invoice.discount_percent} %", -invoice.discount))
    rows.append(_row("Net", invoice.net))
    for tax_line in invoice.taxes:
        if tax_line.rate:
            rows.append(_row(tax_line.label, tax_line.tax))
    rows.append(_row("Total", invoice.gross))
    if invoice.payments:
        rows.append("-" * WIDTH)
        for payment in invoice.payments:
            rows.append(_row(f"Payment {payment.on}", -payment.amount))
        rows.append(_row("Balance", invoice.balance))
    note = tax.note(invoice.buyer)
    if note is not None:
        rows.extend(["", note])
    return "\n".join(rows) + "\n"


def _row(label: str, amount: Money) -> str:
    figure = str(amount)
    return f"{label:<{WIDTH - len(figure) - 1}} {figure}"
