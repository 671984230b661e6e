"""How old the unpaid amounts are."""

from collections.abc import Iterable, Sequence
from datetime import date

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
    if len(limits) == 0 or limits[0] < 1 or list(limits) != sorted(set(limits)):
        raise ValueError(f"bad limits: {limits}")
    left = [((on - each.due).days, owed_on(each, on)) for each in invoices if each.due and each.currency == currency]
    result = {}
    first = 0
    for last in (0, *limits):
        result[f"{first}-{last}" if last else "current"] = total(
            (owed for late, owed in left if late <= last), currency
        )
        left = [(late, owed) for late, owed in left if late > last]
        first = last + 1
    result[f"over {limits[-1]}"] = total((owed for _, owed in left), currency)
    return result
