import unittest
from datetime import date
from itertools import islice, pairwise

from ledger.money import Money
from ledger.periods import Period
from ledger.subscriptions import Interval, Plan, Subscription

day = date.fromisoformat


def subscribe(started, **plan):
    return Subscription("acme", Plan("team", "Team", Money(3100, "EUR"), **plan), day(started))


def starts(subscription, count):
    return [str(period.start) for period in islice(subscription.periods(), count)]


class MonthEndRenewalTest(unittest.TestCase):
    def test_returns_to_the_31st_after_a_short_month(self):
        """[happy] returns to the 31st after a short month"""
        self.assertEqual(starts(subscribe("2023-01-31"), 4), ["2023-01-31", "2023-02-28", "2023-03-31", "2023-04-30"])

    def test_keeps_an_anchor_in_the_middle_of_the_month(self):
        """[happy] keeps an anchor in the middle of the month"""
        self.assertEqual(starts(subscribe("2023-11-15"), 3), ["2023-11-15", "2023-12-15", "2024-01-15"])

    def test_finds_the_next_renewal(self):
        """[happy] finds the next renewal"""
        self.assertEqual(subscribe("2023-01-31").next_renewal(day("2023-04-30")), day("2023-05-31"))

    def test_does_not_move_an_anchor_on_the_30th_to_the_31st(self):
        """[edge] does not move an anchor on the 30th to the 31st"""
        self.assertEqual(starts(subscribe("2023-04-30"), 3), ["2023-04-30", "2023-05-30", "2023-06-30"])

    def test_corrects_quarterly_plans(self):
        """[edge] corrects quarterly plans"""
        subscription = subscribe("2023-08-31", interval=Interval.QUARTERLY)
        self.assertEqual(starts(subscription, 4), ["2023-08-31", "2023-11-30", "2024-02-29", "2024-05-31"])

    def test_returns_to_a_leap_day(self):
        """[edge] returns to a leap day"""
        self.assertEqual(starts(subscribe("2024-02-29", interval=Interval.YEARLY), 5)[3:], ["2027-02-28", "2028-02-29"])

    def test_counts_from_the_end_of_the_trial(self):
        """[edge] counts from the end of the trial"""
        self.assertEqual(starts(subscribe("2023-01-17", trial_days=14), 3), ["2023-01-31", "2023-02-28", "2023-03-31"])

    def test_leaves_no_gap_between_periods(self):
        """[edge] leaves no gap between periods"""
        for earlier, later in pairwise(islice(subscribe("2023-01-31").periods(), 30)):
            self.assertEqual(earlier.end, later.start)

    def test_prorates_over_the_corrected_period(self):
        """[edge] prorates over the corrected period"""
        charges = subscribe("2023-01-31").change_seats(2, day("2023-03-30"))
        self.assertEqual([charge.amount.minor for charge in charges], [-100, 200])

    def test_charges_one_renewal_in_a_month(self):
        """[edge] charges one renewal in a month"""
        charges = subscribe("2023-01-31").renewals(Period(day("2023-03-01"), day("2023-04-01")))
        self.assertEqual([charge.period for charge in charges], [Period(day("2023-03-31"), day("2023-04-30"))])

    def test_stops_at_a_cancellation(self):
        """[edge] stops at a cancellation"""
        subscription = subscribe("2023-01-31")
        subscription.cancel(day("2023-03-10"))
        self.assertEqual(subscription.ends, day("2023-03-31"))
        self.assertEqual(starts(subscription, 9), ["2023-01-31", "2023-02-28"])
