import unittest
from datetime import date

from ledger.money import Money
from ledger.subscriptions import Plan, Subscription


class MonthEndRenewalTest(unittest.TestCase):
    def test_returns_to_the_30th_after_february(self):
        subscription = Subscription("acme", Plan("solo", "Solo", Money(900, "EUR")), date(2025, 1, 30))
        self.assertEqual(subscription.next_renewal(date(2025, 3, 1)), date(2025, 3, 30))
