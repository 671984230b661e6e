import unittest
from datetime import date, timedelta
from importlib import import_module

from ledger import statements
from ledger.invoices import Invoice, Line, Numbering
from ledger.money import Money
from ledger.periods import Period
from ledger.tax import Buyer

BUYER = Buyer("Initech", "US")
TODAY = date(2024, 6, 30)
JUNE = Period(date(2024, 6, 1), date(2024, 7, 1))


def late(days, minor, currency="USD"):
    invoice = Invoice(BUYER, currency)
    invoice.add_line(Line("Support", Money(minor, currency)))
    invoice.issue(TODAY - timedelta(days=days + 14), Numbering())
    return invoice


def aged(invoices, **options):
    buckets = import_module("ledger.aging").age(invoices, TODAY, "USD", **options)
    return [(label, amount.minor) for label, amount in buckets.items()]


class ExtractAgingTest(unittest.TestCase):
    def test_ages_by_the_default_limits(self):
        """[happy] ages by the default limits"""
        invoices = [late(days, 2**index) for index, days in enumerate([0, 1, 30, 31, 60, 61, 90, 91])]
        self.assertEqual(aged(invoices), [("current", 1), ("1-30", 6), ("31-60", 24), ("61-90", 96), ("over 90", 128)])

    def test_ages_by_other_limits(self):
        """[happy] ages by other limits"""
        self.assertEqual(
            aged([late(8, 5), late(15, 7)], limits=(7, 14)), [("current", 0), ("1-7", 0), ("8-14", 5), ("over 14", 7)]
        )

    def test_tells_what_was_owed_on_a_day(self):
        """[happy] tells what was owed on a day"""
        invoice = late(10, 900)
        invoice.pay(Money(200, "USD"), TODAY)
        invoice.pay(Money(700, "USD"), date(2024, 7, 1))
        self.assertEqual(import_module("ledger.aging").owed_on(invoice, TODAY), Money(700, "USD"))

    def test_builds_a_statement_with_other_limits(self):
        """[happy] builds a statement with other limits"""
        statement = statements.build(BUYER, [late(20, 500)], JUNE, "USD", limits=[10])
        self.assertEqual(
            {label: amount.minor for label, amount in statement.aging.items()},
            {"current": 0, "1-10": 0, "over 10": 500},
        )

    def test_removes_the_private_functions(self):
        """[happy] removes the private functions"""
        self.assertEqual([name for name in ("_owed", "_aging") if hasattr(statements, name)], [])

    def test_ignores_later_payments(self):
        """[edge] ignores later payments"""
        invoice = late(5, 900)
        invoice.pay(Money(900, "USD"), date(2024, 7, 2))
        self.assertEqual(dict(aged([invoice]))["1-30"], 900)

    def test_skips_drafts_and_void_future_and_foreign_invoices(self):
        """[edge] skips drafts and void, future and foreign invoices"""
        void = late(5, 900)
        void.void()
        invoices = [void, void.copy_as_draft(), late(-15, 900), late(5, 900, "GBP")]
        self.assertEqual([minor for _, minor in aged(invoices)], [0] * 5)

    def test_refuses_bad_limits(self):
        """[edge] refuses bad limits"""
        for limits in ((), (0, 30), (-5,), (30, 30), (60, 30)):
            self.assertRaises(ValueError, aged, [], limits=limits)

    def test_renders_a_statement_as_before(self):
        """[edge] renders a statement as before"""
        rows = statements.render(statements.build(BUYER, [late(30, 500), late(31, 700)], JUNE, "USD")).splitlines()
        self.assertEqual([row.split() for row in rows[-3:]], [["Days", "overdue"], ["1-30", "5.00"], ["31-60", "7.00"]])

    def test_finds_the_same_reminders(self):
        """[edge] finds the same reminders"""
        found = statements.reminders([late(7, 1), late(8, 2), late(22, 3), late(46, 4)], TODAY)
        self.assertEqual([(reminder.level, reminder.owed.minor) for reminder in found], [(3, 4), (2, 3), (1, 2)])
