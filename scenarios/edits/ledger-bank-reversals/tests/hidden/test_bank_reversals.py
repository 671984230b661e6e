import unittest
from datetime import date

from ledger.invoices import Invoice, Line, Numbering, State
from ledger.legacy.mt940 import BankFileError, Booking, parse, reconcile
from ledger.money import Money
from ledger.tax import Buyer


def statement(closing, *fields):
    return parse("\n".join([":20:S1", ":60F:C240301EUR500,00", *fields, f":62F:C240304EUR{closing},00", "-"]))[0]


def marks(closing, *fields):
    return [(booking.amount.minor, booking.reversal) for booking in statement(closing, *fields).bookings]


def open_invoice():
    invoice = Invoice(Buyer("Acme GmbH", "DE"), "EUR")
    invoice.add_line(Line("Support", Money(10000, "EUR")))
    invoice.issue(date(2024, 3, 1), Numbering())
    return invoice


class BankReversalsTest(unittest.TestCase):
    def test_reads_rc_as_money_going_out(self):
        """[happy] reads RC as money going out"""
        self.assertEqual(marks(490, ":61:240304RC10,00NTRFNONREF"), [(-1000, True)])

    def test_reads_rd_as_money_coming_in(self):
        """[happy] reads RD as money coming in"""
        self.assertEqual(marks(510, ":61:240304RD10,00NTRFNONREF"), [(1000, True)])

    def test_reads_ordinary_bookings_after_a_reversal(self):
        """[happy] reads ordinary bookings after a reversal"""
        fields = [":61:240304RD1,NTRFA", ":61:240304C5,NTRFB", ":61:240304D2,NTRFC"]
        self.assertEqual(marks(504, *fields), [(100, True), (500, False), (-200, False)])

    def test_still_pays_an_invoice_from_a_credit(self):
        """[happy] still pays an invoice from a credit"""
        invoice = open_invoice()
        self.assertEqual(reconcile(statement(619, ":61:240304C119,00NTRFINV-2024-0001"), [invoice]), [])
        self.assertIs(invoice.state, State.PAID)

    def test_tells_the_currency_letter_from_a_reversal(self):
        """[edge] tells the currency letter from a reversal"""
        fields = [":61:240304CR10,00NTRFA", ":61:240304RCR3,00NTRFB", ":61:240304DR1,00NTRFC"]
        self.assertEqual(marks(506, *fields), [(1000, False), (-300, True), (-100, False)])

    def test_reads_the_rest_of_a_reversal(self):
        """[edge] reads the rest of a reversal"""
        found = statement(510, ":61:2403040305RD10,00NRTIK-77//B1", ":86:109?20RETURN?32ACME").bookings
        self.assertEqual(
            found, [Booking(date(2024, 3, 4), Money(1000, "EUR"), "RTI", "K-77", "RETURN", "ACME", "", True)]
        )

    def test_makes_a_booking_ordinary_by_default(self):
        """[edge] makes a booking ordinary by default"""
        self.assertIs(Booking(date(2024, 3, 4), Money(1, "EUR"), "TRF", "").reversal, False)

    def test_refuses_other_marks_with_their_line(self):
        """[edge] refuses other marks with their line"""
        for mark in ("R", "RRC", "RX", "X"):
            with self.assertRaises(BankFileError) as caught:
                statement(490, f":61:240304{mark}10,00NTRFNONREF")
            self.assertEqual(caught.exception.line, 3)

    def test_refuses_a_reversal_in_another_currency(self):
        """[edge] refuses a reversal in another currency"""
        self.assertRaises(BankFileError, statement, 490, ":61:240304RCF10,00NTRFNONREF")

    def test_never_pays_an_invoice_from_a_reversal(self):
        """[edge] never pays an invoice from a reversal"""
        invoice = open_invoice()
        bank = statement(619, ":61:240304RD119,00NTRFINV-2024-0001")
        self.assertEqual(reconcile(bank, [invoice]), bank.bookings)
        self.assertEqual(invoice.payments, [])

    def test_reports_reversals_in_order_and_ignores_debits(self):
        """[edge] reports reversals in order and ignores debits"""
        bank = statement(500, ":61:240304RC5,NTRFA", ":61:240304D5,NTRFB", ":61:240304C5,NTRFC", ":61:240304RD5,NTRFD")
        self.assertEqual([booking.reference for booking in reconcile(bank, [])], ["A", "C", "D"])
