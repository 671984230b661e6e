import unittest
from datetime import date

from ledger.invoices import Invoice, InvoiceError, Line, Numbering, State, render
from ledger.money import Money
from ledger.tax import Buyer, Category, TaxLine, breakdown, net_of, rate_for

GERMAN = Buyer("Acme GmbH", "DE")
SUMMER = date(2020, 8, 1)


def eur(minor):
    return Money(minor, "EUR")


def rates(country, *days, category=Category.STANDARD):
    return [rate_for(Buyer("Acme", country), category, date.fromisoformat(day)) for day in days]


def draft(standard, exempt=0):
    invoice = Invoice(GERMAN, "EUR")
    invoice.add_line(Line("Support", eur(standard)))
    if exempt:
        invoice.add_line(Line("Training", eur(exempt), category=Category.EXEMPT))
    return invoice


class DatedVatRatesTest(unittest.TestCase):
    def test_knows_the_former_standard_rates(self):
        """[happy] knows the former standard rates"""
        self.assertEqual([rates(code, "2020-10-15")[0] for code in ("DE", "IE", "FI", "FR")], [1600, 2100, 2400, 2000])

    def test_knows_the_former_reduced_rates(self):
        """[happy] knows the former reduced rates"""
        found = [
            rates(code, "2020-10-15", "2023-06-01", category=Category.REDUCED) for code in ("DE", "IE", "LU", "FI")
        ]
        self.assertEqual(found, [[500, 700], [900, 900], [300, 300], [1400, 1400]])

    def test_uses_current_rates_without_a_date(self):
        """[happy] uses current rates without a date"""
        self.assertEqual(rate_for(Buyer("Oy", "FI"), Category.STANDARD), 2550)
        self.assertEqual(breakdown(GERMAN, [(Category.REDUCED, eur(100))]), [TaxLine(700, eur(100), eur(7))])
        self.assertEqual(net_of(eur(119), GERMAN, Category.STANDARD), eur(100))

    def test_passes_the_date_through_breakdown_and_net_of(self):
        """[happy] passes the date through breakdown and net_of"""
        self.assertEqual(breakdown(GERMAN, [(Category.REDUCED, eur(100))], on=SUMMER), [TaxLine(500, eur(100), eur(5))])
        self.assertEqual(net_of(eur(116), GERMAN, Category.STANDARD, on=SUMMER), eur(100))

    def test_taxes_an_invoice_at_its_issue_date(self):
        """[happy] taxes an invoice at its issue date"""
        invoice = draft(20000)
        invoice.set_discount(50)
        invoice.issue(SUMMER, Numbering())
        self.assertEqual((invoice.gross, invoice.balance), (eur(11600), eur(11600)))
        self.assertIn("VAT 16 %", render(invoice))

    def test_includes_the_first_and_the_last_day(self):
        """[edge] includes the first and the last day"""
        self.assertEqual(rates("DE", "2020-06-30", "2020-07-01", "2020-12-31", "2021-01-01"), [1900, 1600, 1600, 1900])
        self.assertEqual(rates("IE", "2020-08-31", "2020-09-01", "2021-02-28", "2021-03-01"), [2300, 2100, 2100, 2300])
        self.assertEqual(rates("LU", "2022-12-31", "2023-01-01", "2023-12-31", "2024-01-01"), [1700, 1600, 1600, 1700])
        self.assertEqual(rates("FI", "1999-01-01", "2024-08-31", "2024-09-01"), [2400, 2400, 2550])

    def test_keeps_untaxed_sales_at_zero(self):
        """[edge] keeps untaxed sales at zero"""
        self.assertEqual(rate_for(GERMAN, Category.EXEMPT, SUMMER), 0)
        self.assertEqual(rate_for(Buyer("Oy", "FI", "FI12345678"), Category.STANDARD, SUMMER), 0)
        self.assertEqual(rate_for(Buyer("Inc", "US"), Category.STANDARD, SUMMER), 0)

    def test_taxes_a_copied_draft_at_current_rates(self):
        """[edge] taxes a copied draft at current rates"""
        invoice = draft(10000)
        invoice.issue(SUMMER, Numbering())
        self.assertEqual(invoice.copy_as_draft().gross, eur(11900))

    def test_refuses_a_total_that_is_negative_at_the_issue_date_and_changes_nothing(self):
        """[edge] refuses a total that is negative at the issue date and changes nothing"""
        invoice, numbering = draft(10000, exempt=-11700), Numbering()
        self.assertRaises(InvoiceError, invoice.issue, SUMMER, numbering)
        self.assertEqual(
            (invoice.state, invoice.issued, invoice.number, invoice.gross), (State.DRAFT, None, None, eur(200))
        )
        self.assertEqual(numbering.take(SUMMER), "INV-2020-0001")

    def test_accepts_a_total_that_is_negative_only_at_current_rates(self):
        """[edge] accepts a total that is negative only at current rates"""
        invoice = draft(-10000, exempt=11700)
        invoice.issue(SUMMER, Numbering())
        self.assertEqual((invoice.state, invoice.gross), (State.OPEN, eur(100)))

    def test_settles_a_total_of_zero_at_once(self):
        """[edge] settles a total of zero at once"""
        invoice = draft(10000, exempt=-11600)
        invoice.issue(SUMMER, Numbering())
        self.assertIs(invoice.state, State.PAID)
