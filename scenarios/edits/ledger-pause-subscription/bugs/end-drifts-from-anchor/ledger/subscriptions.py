"""Plans, subscriptions, and what they cost over time.

Subscriptions are billed in advance. A change in the middle of a period is
prorated by the day: the unused part of the old terms is credited and the rest
of the period is charged on the new terms.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum
from fractions import Fraction
from itertools import count, islice

from ledger.money import Money, total
from ledger.periods import Period, add_months

MAX_PAUSED_PERIODS = 6


class SubscriptionError(Exception):
    """The subscription's state does not allow the request."""


class Interval(Enum):
    """How often a plan renews, in months."""

    MONTHLY = 1
    QUARTERLY = 3
    YEARLY = 12


class Status(Enum):
    PENDING = "pending"
    TRIAL = "trial"
    ACTIVE = "active"
    PAUSED = "paused"
    ENDED = "ended"


@dataclass(frozen=True)
class Plan:
    code: str
    name: str
    seat_price: Money
    interval: Interval = Interval.MONTHLY
    trial_days: int = 0
    included_seats: int = 0
    base_price: Money | None = None

    def price(self, seats: int) -> Money:
        """The price of one full period."""
        price = self.seat_price.times(max(seats - self.included_seats, 0))
        if self.base_price is not None:
            price += self.base_price
        return price


@dataclass(frozen=True)
class Terms:
    """The plan and the seats that hold from one day until the next change."""

    since: date
    plan: Plan
    seats: int

    @property
    def price(self) -> Money:
        return self.plan.price(self.seats)

    @property
    def label(self) -> str:
        noun = "seat" if self.seats == 1 else "seats"
        return f"{self.plan.name}, {self.seats} {noun}"


@dataclass(frozen=True)
class Charge:
    """Something to put on an invoice. A credit has a negative amount."""

    description: str
    period: Period
    amount: Money


def prorate(price: Money, period: Period, since: date) -> Money:
    """The part of a period's price that falls on `since` and the days after it."""
    if since not in period:
        raise ValueError(f"{since} is not within {period}")
    return price.times(Fraction((period.end - since).days, period.days))


class Subscription:
    """One customer's contract, with every change that was made to it."""

    def __init__(self, customer: str, plan: Plan, started: date, seats: int = 1) -> None:
        _check_seats(seats)
        self.customer = customer
        self.started = started
        self.interval = plan.interval
        self.currency = plan.seat_price.currency
        # The first paid day. Renewals fall on this day of the month.
        self.anchor = started + timedelta(days=plan.trial_days)
        self.ends: date | None = None
        self._terms = [Terms(started, plan, seats)]
        self._pauses: list[Period] = []

    def status(self, on: date) -> Status:
        if on < self.started:
            return Status.PENDING
        if self.ends is not None and on >= self.ends:
            return Status.ENDED
        if on < self.anchor:
            return Status.TRIAL
        if self._is_paused(on):
            return Status.PAUSED
        return Status.ACTIVE

    def terms(self, on: date) -> Terms:
        """The terms that hold on a day. Of several changes on one day, the last counts."""
        for terms in reversed(self._terms):
            if terms.since <= on:
                return terms
        raise SubscriptionError(f"the subscription starts on {self.started}")

    def periods(self) -> Iterator[Period]:
        """Every paid period in order. Endless unless the subscription is cancelled."""
        months = self.interval.value
        for index in count():
            start = add_months(self.anchor, index * months)
            if self.ends is not None and start >= self.ends:
                return
            if not self._is_paused(start):
                yield Period(start, add_months(self.anchor, (index + 1) * months))

    def period_on(self, day: date) -> Period:
        """The paid period that contains a day."""
        for period in self.periods():
            if day in period:
                return period
            if day < period.start:
                break
        raise SubscriptionError(f"{day} is in no paid period")

    def next_renewal(self, after: date) -> date | None:
        """The first day after the given one on which a period is charged, if there is any."""
        for period in self.periods():
            if period.start > after:
                return period.start
        return None

    def renewals(self, within: Period) -> list[Charge]:
        """The charges in advance for all periods that start within the given days.

        A change made on a period's first day is billed by its own proration,
        so the renewal uses the terms of the day before.
        """
        charges = []
        for period in self.periods():
            if period.start >= within.end:
                break
            if period.start in within:
                terms = self._terms_before(period.start)
                charges.append(Charge(terms.label, period, terms.price))
        return charges

    def change_plan(self, plan: Plan, on: date) -> list[Charge]:
        """Move to another plan and return the proration."""
        self._check_changeable(on)
        if plan.interval is not self.interval:
            raise SubscriptionError("the new plan renews at another interval")
        if plan.seat_price.currency != self.currency:
            raise SubscriptionError("the new plan is priced in another currency")
        return self._switch(Terms(on, plan, self.terms(on).seats))

    def change_seats(self, seats: int, on: date) -> list[Charge]:
        """Change the number of seats and return the proration."""
        self._check_changeable(on)
        _check_seats(seats)
        return self._switch(Terms(on, self.terms(on).plan, seats))

    def pause(self, on: date, periods: int) -> Period:
        """Skip whole periods after the current one, and return the skipped days."""
        if not 1 <= periods <= MAX_PAUSED_PERIODS:
            raise ValueError(f"a pause lasts from 1 to {MAX_PAUSED_PERIODS} periods")
        self._check_changeable(on)
        if self.status(on) is not Status.ACTIVE:
            raise SubscriptionError("only an active subscription can be paused")
        if self._pauses and on < self._pauses[-1].end:
            raise SubscriptionError("an earlier pause is not over")
        skipped = list(islice((period for period in self.periods() if period.start > on), periods))
        pause = Period(skipped[0].start, add_months(skipped[0].start, periods * self.interval.value))
        self._pauses.append(pause)
        return pause

    def cancel(self, on: date, *, immediately: bool = False) -> list[Charge]:
        """End with the current period, or at once with a credit for the unused days."""
        self._check_changeable(on)
        if self.status(on) is Status.TRIAL:
            self.ends = on if immediately else self.anchor
            return []
        if self.status(on) is Status.PAUSED:
            self.ends = on
            return []
        period = self.period_on(on)
        if not immediately:
            self.ends = period.end
            return []
        # The day of cancellation is still served and paid for.
        self.ends = on + timedelta(days=1)
        if self.ends == period.end:
            return []
        return [_unused(self.terms(on), period, self.ends)]

    def reactivate(self, on: date) -> None:
        """Take back a cancellation that has not come into force."""
        if self.ends is None:
            raise SubscriptionError("the subscription is not cancelled")
        if self.status(on) is Status.ENDED:
            raise SubscriptionError(f"the subscription ended on {self.ends}")
        if self.ends > self.anchor and self.period_on(self.ends - timedelta(days=1)).end != self.ends:
            raise SubscriptionError("the unused days have already been credited")
        self.ends = None

    def _is_paused(self, day: date) -> bool:
        return any(day in pause for pause in self._pauses)

    def _terms_before(self, day: date) -> Terms:
        if day == self.started:
            return self._terms[0]
        return self.terms(day - timedelta(days=1))

    def _check_changeable(self, on: date) -> None:
        if self.ends is not None:
            raise SubscriptionError("the subscription is cancelled")
        if on < self._terms[-1].since:
            raise SubscriptionError(f"cannot backdate a change to before {self._terms[-1].since}")

    def _switch(self, new: Terms) -> list[Charge]:
        old = self.terms(new.since)
        if (old.plan, old.seats) == (new.plan, new.seats):
            return []
        self._terms.append(new)
        if self.status(new.since) in (Status.TRIAL, Status.PAUSED):
            return []
        period = self.period_on(new.since)
        return [_unused(old, period, new.since), _remaining(new, period, new.since)]


def monthly_recurring_revenue(subscriptions: Iterable[Subscription], on: date, currency: str) -> Money:
    """What the paying subscriptions in one currency bring in per month."""
    amounts = [
        subscription.terms(on).price.times(Fraction(1, subscription.interval.value))
        for subscription in subscriptions
        if subscription.currency == currency and subscription.status(on) is Status.ACTIVE
    ]
    return total(amounts, currency)


def _unused(terms: Terms, period: Period, since: date) -> Charge:
    amount = prorate(terms.price, period, since)
    return Charge(f"Unused time on {terms.label}", Period(since, period.end), -amount)


def _remaining(terms: Terms, period: Period, since: date) -> Charge:
    amount = prorate(terms.price, period, since)
    return Charge(f"Remaining time on {terms.label}", Period(since, period.end), amount)


def _check_seats(seats: int) -> None:
    if seats < 1:
        raise ValueError("a subscription needs at least one seat")
