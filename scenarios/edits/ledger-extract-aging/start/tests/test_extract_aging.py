import unittest
from datetime import date

from ledger.aging import age


class ExtractAgingTest(unittest.TestCase):
    def test_one_limit_gives_three_buckets(self):
        self.assertEqual(list(age([], date(2025, 1, 1), "USD", [45])), ["current", "1-45", "over 45"])
