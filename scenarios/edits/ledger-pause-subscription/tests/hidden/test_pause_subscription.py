import unittest
from datetime import date

from ledger.money import Money
from ledger.periods import Period
from ledger.subscriptions import Interval, Plan, Status, Subscription, SubscriptionError, monthly_recurring_revenue


def day(text):
    return date.fromisoformat(f"2024-{text}")


def subscribe(**plan):
    return Subscription("acme", Plan("team", "Team", Money(3100, "EUR"), **plan), day("01-31"))


def paused():
    subscription = subscribe()
    subscription.pause(day("02-10"), 2)
    return subscription


def statuses(subscription, *days):
    return [subscription.status(day(text)).value for text in days]


def renewals(subscription):
    charges = subscription.renewals(Period(day("01-01"), day("07-01")))
    return [(f"{charge.period.start:%m-%d}", charge.amount.minor) for charge in charges]


class PauseSubscriptionTest(unittest.TestCase):
    def test_returns_the_skipped_days(self):
        """[happy] returns the skipped days"""
        self.assertEqual(subscribe().pause(day("02-10"), 2), Period(day("02-29"), day("04-30")))

    def test_is_paused_on_exactly_those_days(self):
        """[happy] is paused on exactly those days"""
        self.assertEqual(
            statuses(paused(), "02-28", "02-29", "04-29", "04-30"), ["active", "paused", "paused", "active"]
        )
        self.assertIs(paused().status(day("03-15")), Status.PAUSED)

    def test_charges_nothing_for_skipped_periods(self):
        """[happy] charges nothing for skipped periods"""
        self.assertEqual(renewals(paused()), [("01-31", 3100), ("04-30", 3100), ("05-31", 3100), ("06-30", 3100)])
        self.assertEqual(paused().next_renewal(day("02-10")), day("04-30"))
        self.assertRaises(SubscriptionError, paused().period_on, day("03-15"))

    def test_brings_no_revenue_while_paused(self):
        """[happy] brings no revenue while paused"""
        self.assertEqual(monthly_recurring_revenue([paused(), subscribe()], day("03-15"), "EUR"), Money(3100, "EUR"))

    def test_skips_whole_quarters_from_a_renewal_day(self):
        """[edge] skips whole quarters from a renewal day"""
        pause = subscribe(interval=Interval.QUARTERLY).pause(day("04-30"), 1)
        self.assertEqual(pause, Period(day("07-31"), day("10-31")))

    def test_takes_changes_during_a_pause_without_charges(self):
        """[edge] takes changes during a pause without charges"""
        subscription = paused()
        self.assertEqual(subscription.change_seats(2, day("03-15")), [])
        self.assertEqual(subscription.change_plan(Plan("pro", "Pro", Money(5000, "EUR")), day("04-29")), [])
        self.assertEqual(renewals(subscription)[:2], [("01-31", 3100), ("04-30", 10000)])

    def test_still_prorates_before_and_after_a_pause(self):
        """[edge] still prorates before and after a pause"""
        subscription = paused()
        self.assertEqual([charge.amount.minor for charge in subscription.change_seats(2, day("02-28"))], [-107, 214])
        self.assertEqual([charge.amount.minor for charge in subscription.change_seats(1, day("05-30"))], [-200, 100])

    def test_ends_at_once_when_cancelled_during_a_pause(self):
        """[edge] ends at once when cancelled during a pause"""
        for immediately in (False, True):
            subscription = paused()
            self.assertEqual(subscription.cancel(day("03-15"), immediately=immediately), [])
            self.assertEqual(subscription.ends, day("03-15"))
            self.assertEqual(statuses(subscription, "03-14", "03-15"), ["paused", "ended"])
            self.assertEqual(renewals(subscription), [("01-31", 3100)])

    def test_ends_with_the_paid_period_when_cancelled_before_a_pause(self):
        """[edge] ends with the paid period when cancelled before a pause"""
        subscription = paused()
        subscription.cancel(day("02-20"))
        self.assertEqual(statuses(subscription, "02-28", "02-29"), ["active", "ended"])

    def test_allows_one_to_six_periods(self):
        """[edge] allows one to six periods"""
        subscription = subscribe()
        for periods in (-1, 0, 7):
            self.assertRaises(ValueError, subscription.pause, day("02-10"), periods)
        self.assertEqual(subscription.pause(day("02-10"), 6).end, day("08-31"))

    def test_refuses_trials_cancelled_subscriptions_and_backdating(self):
        """[edge] refuses trials, cancelled subscriptions and backdating"""
        cancelled, changed = subscribe(), subscribe()
        cancelled.cancel(day("02-05"))
        changed.change_seats(2, day("02-20"))
        for subscription in (subscribe(trial_days=30), cancelled, changed):
            self.assertRaises(SubscriptionError, subscription.pause, day("02-10"), 1)

    def test_refuses_a_second_pause_until_the_first_is_over(self):
        """[edge] refuses a second pause until the first is over"""
        subscription = paused()
        for text in ("02-11", "04-29"):
            self.assertRaises(SubscriptionError, subscription.pause, day(text), 1)
        self.assertEqual(renewals(subscription), renewals(paused()))

    def test_remembers_an_earlier_pause(self):
        """[edge] remembers an earlier pause"""
        subscription = paused()
        self.assertEqual(subscription.pause(day("04-30"), 1), Period(day("05-31"), day("06-30")))
        self.assertEqual(statuses(subscription, "03-15", "05-15", "06-15"), ["paused", "active", "paused"])
