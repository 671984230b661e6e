import unittest
from fractions import Fraction

from ledger.money import CurrencyMismatch, Money


class MoneyTest(unittest.TestCase):
    def test_halves_round_away_from_zero(self):
        self.assertEqual(Money(5, "EUR").times(Fraction(1, 2)).minor, 3)
        self.assertEqual(Money(-5, "EUR").times(Fraction(1, 2)).minor, -3)

    def test_allocation_loses_nothing(self):
        self.assertEqual([part.minor for part in Money(100, "EUR").allocate([1, 1, 1])], [34, 33, 33])

    def test_currencies_do_not_mix(self):
        with self.assertRaises(CurrencyMismatch):
            Money(1, "EUR") + Money(1, "USD")
