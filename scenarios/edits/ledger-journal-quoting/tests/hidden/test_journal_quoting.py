import unittest
from datetime import date

from ledger.invoices import Invoice, Line, Numbering
from ledger.legacy.journal import Debtors, export, format_text
from ledger.money import Money
from ledger.periods import Period
from ledger.tax import Buyer


def exported(name, reference=""):
    invoice = Invoice(Buyer(name, "DE"), "EUR")
    invoice.add_line(Line("Support", Money(10000, "EUR")))
    invoice.issue(date(2024, 3, 1), Numbering())
    invoice.pay(Money(5000, "EUR"), date(2024, 3, 5), reference)
    return export([invoice], Period(date(2024, 3, 1), date(2024, 4, 1)), Debtors())


class JournalQuotingTest(unittest.TestCase):
    def test_doubles_quotes(self):
        """[happy] doubles quotes"""
        self.assertEqual(format_text('The "Best" Shop'), '"The ""Best"" Shop"')

    def test_replaces_letters_outside_the_code_page(self):
        """[happy] replaces letters outside the code page"""
        self.assertEqual(format_text("Łódź Müller"), '"?ód? Müller"')

    def test_writes_an_ordinary_file_as_before(self):
        """[happy] writes an ordinary file as before"""
        expected = (
            b"Amount;Side;Currency;Account;Contra;Date;Document;Text\r\n"
            b'119,00;S;EUR;10000;8400;01032024;"INV-2024-0001";"Acme; Sons"\r\n'
            b'50,00;S;EUR;1200;10000;05032024;"INV-2024-0001";"Acme; Sons"\r\n'
        )
        self.assertEqual(exported("Acme; Sons"), expected)

    def test_exports_an_awkward_name_and_reference(self):
        """[happy] exports an awkward name and reference"""
        rows = exported("Łuk €", 'no.\r\n"7"').split(b"\r\n")
        self.assertEqual([row.split(b";")[-1] for row in rows[1:]], [b'"?uk \x80"', b'"?uk \x80 no. ""7"""', b""])

    def test_keeps_what_the_code_page_has_beyond_latin_1(self):
        """[edge] keeps what the code page has beyond Latin 1"""
        self.assertEqual(format_text("5 € – Škoda"), '"5 € – Škoda"')

    def test_turns_a_run_of_breaks_into_one_space(self):
        """[edge] turns a run of breaks into one space"""
        self.assertEqual(format_text("a\r\n\tb\nc\n"), '"a b c "')

    def test_leaves_ordinary_spaces_alone(self):
        """[edge] leaves ordinary spaces alone"""
        self.assertEqual(format_text(" a  b \n c"), '" a  b   c"')

    def test_cuts_before_doubling(self):
        """[edge] cuts before doubling"""
        self.assertEqual(format_text("x" * 59 + '"tail'), '"' + "x" * 59 + '"""')

    def test_cuts_after_joining_lines(self):
        """[edge] cuts after joining lines"""
        self.assertEqual(format_text("a\r\n\r\n" + "b" * 70), '"a ' + "b" * 58 + '"')

    def test_quotes_an_empty_text(self):
        """[edge] quotes an empty text"""
        self.assertEqual(format_text(""), '""')
