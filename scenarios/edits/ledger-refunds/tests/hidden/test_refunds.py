import unittest
from datetime import date

from ledger.invoices import Invoice, InvoiceError, Line, Numbering, Payment, State, render
from ledger.money import Money
from ledger.tax import Buyer

LATER = date(2024, 3, 9)


def eur(minor):
    return Money(minor, "EUR")


def issued(paid=0):
    invoice = Invoice(Buyer("Acme GmbH", "DE"), "EUR")
    invoice.add_line(Line("Support", eur(10000)))
    invoice.issue(date(2024, 3, 1), Numbering())
    if paid:
        invoice.pay(eur(paid), date(2024, 3, 5))
    return invoice


class RefundsTest(unittest.TestCase):
    def test_records_a_negative_payment(self):
        """[happy] records a negative payment"""
        invoice = issued(paid=5000)
        invoice.refund(eur(2000), LATER, "R-1")
        self.assertEqual(invoice.payments[1:], [Payment(LATER, eur(-2000), "R-1")])
        self.assertEqual((invoice.paid, invoice.balance, invoice.gross), (eur(3000), eur(8900), eur(11900)))

    def test_reopens_a_paid_invoice(self):
        """[happy] reopens a paid invoice"""
        invoice = issued(paid=11900)
        invoice.refund(eur(1), LATER)
        self.assertIs(invoice.state, State.OPEN)
        self.assertTrue(invoice.is_overdue(date(2024, 4, 1)))

    def test_can_be_paid_again(self):
        """[happy] can be paid again"""
        invoice = issued(paid=11900)
        invoice.refund(eur(900), LATER)
        invoice.pay(eur(900), LATER)
        self.assertIs(invoice.state, State.PAID)

    def test_renders_a_refund_after_its_payment(self):
        """[happy] renders a refund after its payment"""
        invoice = issued(paid=5000)
        invoice.refund(eur(5000), LATER)
        expected = [
            "Payment 2024-03-05".ljust(50) + "-50.00 EUR",
            "Refund 2024-03-09".ljust(51) + "50.00 EUR",
            "Balance".ljust(50) + "119.00 EUR",
        ]
        self.assertEqual(render(invoice).splitlines()[-3:], expected)

    def test_counts_earlier_refunds_towards_the_limit(self):
        """[edge] counts earlier refunds towards the limit"""
        invoice = issued(paid=5000)
        invoice.refund(eur(3000), LATER)
        self.assertRaises(InvoiceError, invoice.refund, eur(2001), LATER)
        self.assertEqual(invoice.paid, eur(2000))

    def test_refuses_another_currency_and_stays_paid(self):
        """[edge] refuses another currency and stays paid"""
        invoice = issued(paid=11900)
        self.assertRaises(InvoiceError, invoice.refund, Money(100, "USD"), LATER)
        self.assertEqual((invoice.state, len(invoice.payments)), (State.PAID, 1))

    def test_refuses_an_amount_that_is_not_positive(self):
        """[edge] refuses an amount that is not positive"""
        for minor in (0, -100):
            self.assertRaises(ValueError, issued(paid=5000).refund, eur(minor), LATER)

    def test_refuses_drafts_and_void_invoices_first(self):
        """[edge] refuses drafts and void invoices first"""
        invoice = issued()
        invoice.void()
        self.assertRaises(InvoiceError, invoice.refund, eur(0), LATER)
        self.assertRaises(InvoiceError, invoice.copy_as_draft().refund, eur(0), LATER)

    def test_voids_a_fully_refunded_invoice(self):
        """[edge] voids a fully refunded invoice"""
        invoice = issued(paid=11900)
        invoice.refund(eur(11900), LATER)
        invoice.void()
        self.assertEqual((invoice.state, invoice.balance, len(invoice.payments)), (State.VOID, eur(0), 2))

    def test_does_not_void_while_money_is_held(self):
        """[edge] does not void while money is held"""
        invoice = issued(paid=5000)
        invoice.refund(eur(4999), LATER)
        self.assertRaises(InvoiceError, invoice.void)

    def test_still_refuses_wrong_payments(self):
        """[edge] still refuses wrong payments"""
        self.assertRaises(ValueError, issued(paid=5000).pay, eur(-100), LATER)
        self.assertRaises(InvoiceError, issued(paid=5000).pay, eur(6901), LATER)
        self.assertRaises(InvoiceError, issued(paid=11900).pay, eur(1), LATER)
