import unittest
from datetime import date

from ledger.invoices import Invoice, Numbering, State
from ledger.money import Money
from ledger.subscriptions import Plan, Subscription
from ledger.tax import Buyer


class BillingTest(unittest.TestCase):
    def test_an_extra_seat_is_prorated_invoiced_and_paid(self):
        subscription = Subscription("acme", Plan("team", "Team", Money(3000, "EUR")), date(2024, 4, 1))
        invoice = Invoice(Buyer("Acme GmbH", "DE"), "EUR")
        invoice.add_charges(subscription.change_seats(2, date(2024, 4, 21)))
        invoice.issue(date(2024, 4, 21), Numbering())
        self.assertEqual((invoice.number, invoice.gross), ("INV-2024-0001", Money(1190, "EUR")))
        invoice.pay(invoice.gross, date(2024, 4, 25))
        self.assertIs(invoice.state, State.PAID)
