import unittest
from datetime import date

from ledger.invoices import Invoice, Line, Numbering
from ledger.money import Money
from ledger.tax import Buyer


class DatedVatRatesTest(unittest.TestCase):
    def test_a_luxembourg_invoice_of_2023(self):
        invoice = Invoice(Buyer("Café Central", "LU"), "EUR")
        invoice.add_line(Line("Setup", Money(500, "EUR")))
        invoice.issue(date(2023, 5, 2), Numbering())
        self.assertEqual(invoice.gross, Money(580, "EUR"))
