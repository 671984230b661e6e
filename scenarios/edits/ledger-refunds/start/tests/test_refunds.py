import unittest
from datetime import date

from ledger.invoices import Invoice, Line, Numbering, State
from ledger.money import Money
from ledger.tax import Buyer


class RefundsTest(unittest.TestCase):
    def test_a_refund_is_owed_again(self):
        invoice = Invoice(Buyer("Initech", "US"), "USD")
        invoice.add_line(Line("Setup", Money(500, "USD")))
        invoice.issue(date(2025, 1, 2), Numbering())
        invoice.pay(Money(500, "USD"), date(2025, 1, 3))
        invoice.refund(Money(200, "USD"), date(2025, 1, 4))
        self.assertEqual((invoice.state, invoice.balance), (State.OPEN, Money(200, "USD")))
