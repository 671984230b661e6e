"""Writes the journal file that the bookkeeping system imports.

The importer runs on Windows. It wants code page 1252, CRLF, semicolons between
fields and a decimal comma. It has no negative amounts: a side of S (debit) or
H (credit) gives the direction.
"""

import re
from dataclasses import dataclass
from datetime import date

from ledger import tax
from ledger.invoices import Invoice, State
from ledger.money import Money
from ledger.periods import Period

COLUMNS = ["Amount", "Side", "Currency", "Account", "Contra", "Date", "Document", "Text"]
MAX_TEXT = 60

BANK = 1200
FIRST_DEBTOR = 10000
LAST_DEBTOR = 69999

# Revenue accounts of the chart that the bookkeeping system was set up with.
DOMESTIC_REVENUE = {0: 8100, 700: 8300, 1900: 8400}
OTHER_DOMESTIC_REVENUE = 8200
FOREIGN_REVENUE = {
    tax.Treatment.DESTINATION: 8320,
    tax.Treatment.REVERSE_CHARGE: 8336,
    tax.Treatment.EXPORT: 8338,
}


class JournalError(ValueError):
    pass


@dataclass
class Posting:
    amount: Money
    account: int
    contra: int
    day: date
    document: str
    text: str


class Debtors:
    """Gives each buyer an account number and remembers it."""

    def __init__(self, known: dict[str, int] | None = None) -> None:
        self.accounts = dict(known or {})

    def account(self, name: str) -> int:
        if name not in self.accounts:
            number = max(self.accounts.values(), default=FIRST_DEBTOR - 1) + 1
            if number > LAST_DEBTOR:
                raise JournalError("no debtor account is left for " + name)
            self.accounts[name] = number
        return self.accounts[name]


def revenue_account(buyer: tax.Buyer, rate: int) -> int:
    treatment = tax.treatment(buyer)
    if treatment is tax.Treatment.DOMESTIC:
        return DOMESTIC_REVENUE.get(rate, OTHER_DOMESTIC_REVENUE)
    return FOREIGN_REVENUE[treatment]


def postings(invoices: list[Invoice], period: Period, debtors: Debtors) -> list[Posting]:
    """One posting per invoice and tax rate, and one per payment."""
    result = []
    for invoice in invoices:
        if invoice.issued is None or invoice.number is None:
            continue
        if invoice.state is State.VOID:
            continue
        name = invoice.buyer.name

        if invoice.issued in period:
            for line in invoice.taxes:
                # The importer works the VAT out of the gross amount itself.
                gross = line.net + line.tax
                if gross:
                    contra = revenue_account(invoice.buyer, line.rate)
                    result.append(Posting(gross, debtors.account(name), contra, invoice.issued, invoice.number, name))

        for payment in invoice.payments:
            if payment.on in period:
                text = name
                if payment.reference:
                    text = name + " " + payment.reference
                result.append(Posting(payment.amount, BANK, debtors.account(name), payment.on, invoice.number, text))

    result.sort(key=lambda posting: (posting.day, posting.document))
    return result


def format_amount(amount: Money) -> str:
    if amount.minor < 0:
        amount = -amount
    return amount.decimal(",")


def format_text(text: str) -> str:
    text = re.sub(r"[\r\n\t]+", " ", text)
    text = text.encode("latin-1", "replace").decode("latin-1")

    # The importer refuses the whole file if one text is too long. 
    if len(text) > MAX_TEXT:
        text = text[:MAX_TEXT]
    
    return '"' + text.replace('"', '""') + '"'


def format_row(posting: Posting) -> str:
    side = "S"
    if posting.amount.minor < 0:
        side = "H"
    
    fields = [
        format_amount(posting.amount), 
        side, 
        posting.amount.currency, 
        str(posting.account), 
        str(posting.contra), 
        posting.day.strftime("%d%m%Y"), 
        format_text(posting.document), 
        format_text(posting.text),
    ]
    return ";".join(fields)


def export(invoices: list[Invoice], period: Period, debtors: Debtors) -> bytes:
    """The whole file."""
    rows = [";".join(COLUMNS)]
    for posting in postings(invoices, period, debtors):
        rows.append(format_row(posting))
    
    text = "\r\n".join(rows) + "\r\n" 
    return text.encode("cp1252")


def trial_balance(entries: list[Posting], currency: str) -> dict[int, Money]:
    """The balance of each account, to compare with the importer's log."""
    balances: dict[int, Money] = {}
    zero = Money(0, currency)
    for posting in entries:
        if posting.amount.currency == currency:
            balances[posting.account] = balances.get(posting.account, zero) + posting.amount
            balances[posting.contra] = balances.get(posting.contra, zero) - posting.amount
    return dict(sorted(balances.items()))


def file_name(period: Period) -> str:
    return "JOURNAL_%s.csv" % period.start.strftime("%Y%m%d")
