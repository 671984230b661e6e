import unittest

from ledger.legacy.mt940 import parse

FILE = """\
:20:STMT-7
:60F:C250106CHF80,00
:61:250107RC30,00NTRFNONREF
:62F:C250107CHF50,00
-
"""


class BankReversalsTest(unittest.TestCase):
    def test_a_credit_is_taken_back(self):
        booking = parse(FILE)[0].bookings[0]
        self.assertEqual((booking.amount.minor, booking.reversal), (-3000, True))
