"""Exact amounts of money."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

DECIMALS = {"CHF": 2, "EUR": 2, "GBP": 2, "JPY": 0, "USD": 2}


class CurrencyMismatch(ValueError):
    """Two amounts in different currencies met in one calculation."""


@dataclass(frozen=True)
class Money:
    """A whole number of minor units: Money(1250, "EUR") is 12.50 euros."""

    minor: int
    currency: str

    def __post_init__(self) -> None:
        if self.currency not in DECIMALS:
            raise ValueError(f"unknown currency {self.currency!r}")

    def __add__(self, other: Money) -> Money:
        if other.currency != self.currency:
            raise CurrencyMismatch(f"cannot combine {self.currency} and {other.currency}")
        return Money(self.minor + other.minor, self.currency)

    def __neg__(self) -> Money:
        return Money(-self.minor, self.currency)

    def __sub__(self, other: Money) -> Money:
        return self + -other

    def __lt__(self, other: Money) -> bool:
        return (self - other).minor < 0

    def __bool__(self) -> bool:
        return self.minor != 0

    def __str__(self) -> str:
        return f"{self.decimal()} {self.currency}"

    def times(self, factor: int | Fraction) -> Money:
        """Multiply, rounding halves away from zero."""
        exact = self.minor * Fraction(factor)
        rounded = int(abs(exact) + Fraction(1, 2))
        return Money(-rounded if exact < 0 else rounded, self.currency)

    def allocate(self, weights: Sequence[int]) -> list[Money]:
        """Split by weight into parts that add up exactly. The largest remainders get the odd units."""
        if not any(weights) or min(weights) < 0:
            raise ValueError("weights must not be negative or all zero")
        shares = [divmod(abs(self.minor) * weight, sum(weights)) for weight in weights]
        parts = [whole for whole, _ in shares]
        by_remainder = sorted(range(len(parts)), key=lambda index: -shares[index][1])
        for index in by_remainder[: abs(self.minor) - sum(parts)]:
            parts[index] += 1
        return [Money(-part if self.minor < 0 else part, self.currency) for part in parts]

    def decimal(self, point: str = ".") -> str:
        """The amount in major units, without grouping or currency: -1234.50."""
        places = DECIMALS[self.currency]
        major, minor = divmod(abs(self.minor), 10**places)
        sign = "-" if self.minor < 0 else ""
        return f"{sign}{major}{point}{minor:0{places}d}" if places else f"{sign}{major}"


def total(amounts: Iterable[Money], currency: str) -> Money:
    """Add amounts up. No amounts give zero."""
    return sum(amounts, Money(0, currency))
