"""How old the unpaid amounts are."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

from ledger.invoices import Invoice, State
from ledger.money import Money, total

DEFAULT_LIMITS = (30, 60, 90)


def owed_on(invoice: Invoice, on: date) -> Money:
    """What was owed at the end of a day, whatever has been paid since."""
    if invoice.issued is None or invoice.issued > on or invoice.state is State.VOID:
        return Money(0, invoice.currency)
    paid = total((payment.amount for payment in invoice.payments if payment.on <= on), invoice.currency)
    return invoice.gross - paid


def age(
    invoices: Iterable[Invoice], on: date, currency: str, limits: Sequence[int] = DEFAULT_LIMITS
) -> dict[str, Money]:
    """What was owed on a day, by days overdue. Each limit is the last day of a bucket."""
    edges = [0, *limits]
    if not limits or any(low >= high for low, high in pairwise(edges)):
        raise ValueError("the limits must be positive and strictly increasing")
    labels = ["current", *(f"{low + 1}-{high}" for low, high in pairwise(edges)), f"over {edges[-1]}"]
    buckets = dict.fromkeys(labels, Money(0, currency))
    for invoice in invoices:
        if invoice.due is not None and invoice.currency == currency:
            late = (on - invoice.due).days
            buckets[labels[bisect_left(edges, late)]] += invoice.balance
    return buckets
