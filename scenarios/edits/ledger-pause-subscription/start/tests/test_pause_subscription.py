import unittest
from datetime import date

from ledger.money import Money
from ledger.subscriptions import Plan, Subscription


class PauseSubscriptionTest(unittest.TestCase):
    def test_the_winter_is_skipped(self):
        subscription = Subscription("lido", Plan("solo", "Solo", Money(900, "EUR")), date(2024, 5, 1))
        subscription.pause(date(2024, 10, 20), 5)
        self.assertEqual(subscription.next_renewal(date(2024, 10, 20)), date(2025, 4, 1))
