"""VAT for a seller established in Germany, at the rates of today or of an earlier day."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum
from fractions import Fraction

from ledger.money import Money

HOME = "DE"


class Category(Enum):
    STANDARD = "standard"
    REDUCED = "reduced"
    EXEMPT = "exempt"


class Treatment(Enum):
    DOMESTIC = "domestic"
    DESTINATION = "destination"
    REVERSE_CHARGE = "reverse charge"
    EXPORT = "export"


@dataclass(frozen=True)
class Country:
    """A member state. Rates are in basis points: 1900 is 19 %."""

    name: str
    standard: int
    reduced: int
    vat_id: str


@dataclass(frozen=True)
class FormerRates:
    """Rates that held from the first day to the last, both included."""

    first: date
    last: date
    standard: int
    reduced: int


COUNTRIES = {
    "AT": Country("Österreich", 2000, 1000, r"ATU\d{8}"),
    "BE": Country("België", 2100, 600, r"BE[01]\d{9}"),
    "CZ": Country("Česko", 2100, 1200, r"CZ\d{8,10}"),
    "DE": Country("Deutschland", 1900, 700, r"DE\d{9}"),
    "ES": Country("España", 2100, 400, r"ES[A-Z0-9]\d{7}[A-Z0-9]"),
    "FI": Country("Suomi", 2550, 1400, r"FI\d{8}"),
    "FR": Country("France", 2000, 550, r"FR[A-Z0-9]{2}\d{9}"),
    "GR": Country("Ελλάδα", 2400, 600, r"EL\d{9}"),
    "IE": Country("Éire", 2300, 900, r"IE\d{7}[A-Z]{1,2}"),
    "LU": Country("Lëtzebuerg", 1700, 300, r"LU\d{8}"),
    "NL": Country("Nederland", 2100, 900, r"NL\d{9}B\d{2}"),
}

FORMER_RATES = {
    "DE": [FormerRates(date(2020, 7, 1), date(2020, 12, 31), 1600, 500)],
    "FI": [FormerRates(date.min, date(2024, 8, 31), 2400, 1400)],
    "IE": [FormerRates(date(2020, 9, 1), date(2021, 2, 28), 2100, 900)],
    "LU": [FormerRates(date(2023, 1, 1), date(2023, 12, 31), 1600, 300)],
}

NOTES = {
    Treatment.REVERSE_CHARGE: "Steuerschuldnerschaft des Leistungsempfängers – reverse charge",
    Treatment.EXPORT: "Nicht im Inland steuerbar – outside the scope of German VAT",
}


@dataclass(frozen=True)
class Buyer:
    name: str
    country: str
    vat_id: str | None = None


@dataclass(frozen=True)
class TaxLine:
    """Everything on an invoice that is taxed at one rate."""

    rate: int
    net: Money
    tax: Money

    @property
    def label(self) -> str:
        percent = f"{self.rate // 100}.{self.rate % 100:02d}".rstrip("0").rstrip(".")
        return f"VAT {percent} %"


def has_valid_vat_id(buyer: Buyer) -> bool:
    """Whether the VAT number has its country's form. Spaces, dots, dashes and case are ignored."""
    if buyer.vat_id is None or buyer.country not in COUNTRIES:
        return False
    compact = re.sub(r"[\s.-]", "", buyer.vat_id).upper()
    return re.fullmatch(COUNTRIES[buyer.country].vat_id, compact) is not None


def treatment(buyer: Buyer) -> Treatment:
    if buyer.country == HOME:
        return Treatment.DOMESTIC
    if buyer.country not in COUNTRIES:
        return Treatment.EXPORT
    if has_valid_vat_id(buyer):
        return Treatment.REVERSE_CHARGE
    return Treatment.DESTINATION


def note(buyer: Buyer) -> str | None:
    """The sentence that must explain an invoice without VAT."""
    return NOTES.get(treatment(buyer))


def rate_for(buyer: Buyer, category: Category, on: date | None = None) -> int:
    """The rate that we charge, in basis points."""
    if category is Category.EXEMPT:
        return 0
    if treatment(buyer) in (Treatment.REVERSE_CHARGE, Treatment.EXPORT):
        return 0
    for former in FORMER_RATES.get(buyer.country, []):
        if on is not None and former.first <= on < former.last:
            return former.reduced if category is Category.REDUCED else former.standard
    country = COUNTRIES[buyer.country]
    return country.reduced if category is Category.REDUCED else country.standard


def breakdown(buyer: Buyer, amounts: Iterable[tuple[Category, Money]], on: date | None = None) -> list[TaxLine]:
    """One line per rate, highest first. Tax is rounded once per rate, not once per item."""
    nets: dict[int, Money] = {}
    for category, amount in amounts:
        rate = rate_for(buyer, category, on)
        nets[rate] = nets[rate] + amount if rate in nets else amount
    return [TaxLine(rate, nets[rate], nets[rate].times(Fraction(rate, 10_000))) for rate in sorted(nets, reverse=True)]


def net_of(gross: Money, buyer: Buyer, category: Category, on: date | None = None) -> Money:
    """The net part of a price that was advertised with VAT included."""
    return gross.times(Fraction(10_000, 10_000 + rate_for(buyer, category, on)))
