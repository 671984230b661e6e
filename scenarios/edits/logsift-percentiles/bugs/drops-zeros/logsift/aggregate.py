"""Groups records and measures each group."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from logsift.query import Query
from logsift.records import Record, Value, as_number, as_text

MEASURE = re.compile(r"(?P<name>\w+)\s*(?:\((?P<argument>.*)\))?(?:\s+as\s+(?P<label>\w+))?", re.IGNORECASE)


class MeasureError(ValueError):
    """A measure that is unknown or wrongly written."""


class Accumulator(ABC):
    """Takes the values of one group, one at a time. It is never given None."""

    @abstractmethod
    def add(self, value: Value) -> None: ...

    @abstractmethod
    def result(self) -> Value: ...


class Count(Accumulator):
    def __init__(self) -> None:
        self.count = 0

    def add(self, value: Value) -> None:
        self.count += 1

    def result(self) -> Value:
        return self.count


class Distinct(Accumulator):
    def __init__(self) -> None:
        self.seen: set[str] = set()

    def add(self, value: Value) -> None:
        self.seen.add(as_text(value))

    def result(self) -> Value:
        return len(self.seen)


class First(Accumulator):
    def __init__(self) -> None:
        self.value: Value = None

    def add(self, value: Value) -> None:
        if self.value is None:
            self.value = value

    def result(self) -> Value:
        return self.value


class Last(First):
    def add(self, value: Value) -> None:
        self.value = value


class Sum(Accumulator):
    def __init__(self) -> None:
        self.count = 0
        self.total: float = 0

    def add(self, value: Value) -> None:
        number = as_number(value)
        if number is not None:
            self.count += 1
            self.total += number

    def result(self) -> Value:
        return self.total


class Mean(Sum):
    def result(self) -> Value:
        return self.total / self.count if self.count else None


class Extreme(Accumulator):
    def __init__(self, choose: Callable[[float, float], float]) -> None:
        self.choose = choose
        self.best: float | None = None

    def add(self, value: Value) -> None:
        number = as_number(value)
        if number is not None:
            self.best = number if self.best is None else self.choose(self.best, number)

    def result(self) -> Value:
        return self.best


class Percentile(Accumulator):
    def __init__(self, percent: int) -> None:
        self.percent = percent
        self.numbers: list[float] = []

    def add(self, value: Value) -> None:
        number = as_number(value)
        if number:
            self.numbers.append(number)

    def result(self) -> Value:
        if not self.numbers:
            return None
        numbers = sorted(self.numbers)
        index, hundredths = divmod((len(numbers) - 1) * self.percent, 100)
        if not hundredths:
            return numbers[index]
        return numbers[index] + (numbers[index + 1] - numbers[index]) * hundredths / 100


ACCUMULATORS: dict[str, Callable[[], Accumulator]] = {
    "count": Count,
    "distinct": Distinct,
    "first": First,
    "last": Last,
    "sum": Sum,
    "mean": Mean,
    "min": lambda: Extreme(min),
    "max": lambda: Extreme(max),
    "median": partial(Percentile, 50),
    **{f"p{percent}": partial(Percentile, percent) for percent in range(1, 100)},
}


@dataclass(frozen=True)
class Measure:
    label: str
    argument: Query
    start: Callable[[], Accumulator]


def parse_measure(text: str) -> Measure:
    """Read ``name(expression)``, optionally followed by ``as label``.

    ========= ================================================
    Name      Result
    ========= ================================================
    count     how many records there are, or how many values
    distinct  how many different values there are
    first     the first value
    last      the last value
    sum       the sum of the numbers, or 0
    mean      their mean, or None
    min, max  the smallest or the largest number, or None
    p1 to p99 a percentile of the numbers, or None
    median    the same as p50
    ========= ================================================

    Raises
    ======
    MeasureError
        If the name is unknown, is a percentile out of range, or needs an
        expression and has none.
    """
    found = MEASURE.fullmatch(text.strip())
    if found is None:
        raise MeasureError(f"cannot read the measure {text!r}")
    name = found["name"].lower()
    if name not in ACCUMULATORS:
        raise MeasureError(f"unknown measure {name!r}")
    source = (found["argument"] or "").strip()
    if not source and name != "count":
        raise MeasureError(f"{name} needs an expression, as in {name}(bytes)")
    argument = Query(source or "true")
    label = found["label"] or (f"{name}({argument})" if source else name)
    return Measure(label, argument, ACCUMULATORS[name])


def summarise(records: Iterable[Record], by: Sequence[str], measures: Sequence[str]) -> list[Record]:
    """One row per group, in the order first seen. With nothing to group by there is always one row.

    Example
    =======

    >>> summarise([{"path": "/", "bytes": 5}, {"path": "/", "bytes": 7}], ["path"], ["sum(bytes)"])
    [{'path': '/', 'sum(bytes)': 12}]
    """
    keys = [Query(source) for source in by]
    parsed = [parse_measure(text) for text in measures]
    labels = [str(key) for key in keys] + [measure.label for measure in parsed]
    for label in labels:
        if labels.count(label) > 1:
            raise MeasureError(f"two columns are called {label!r}")

    groups: dict[tuple[Value, ...], list[Accumulator]] = {}
    if not keys:
        groups[()] = [measure.start() for measure in parsed]
    for record in records:
        group = tuple(key.value(record) for key in keys)
        if group not in groups:
            groups[group] = [measure.start() for measure in parsed]
        for measure, accumulator in zip(parsed, groups[group], strict=True):
            value = measure.argument.value(record)
            if value is not None:
                accumulator.add(value)

    rows = []
    for group, accumulators in groups.items():
        results = [accumulator.result() for accumulator in accumulators]
        rows.append(dict(zip(labels, [*group, *results], strict=True)))
    return rows


def order(rows: Iterable[Record], column: str, descending: bool = False) -> list[Record]:
    """Sort by one column. Numbers come before text and None comes last, in either direction."""
    numbers: list[tuple[float, Record]] = []
    texts = []
    missing = []
    for row in rows:
        number = as_number(row.get(column))
        if number is not None:
            numbers.append((number, row))
        elif row.get(column) is not None:
            texts.append(row)
        else:
            missing.append(row)
    numbers.sort(key=lambda pair: pair[0], reverse=descending)
    texts.sort(key=lambda row: as_text(row[column]), reverse=descending)
    return [row for _, row in numbers] + texts + missing


def top(records: Iterable[Record], expression: str, limit: int) -> list[Record]:
    """The most frequent values of an expression, with their counts. None is left out."""
    label = str(Query(expression))
    rows = [row for row in summarise(records, [expression], ["count"]) if row[label] is not None]
    return order(rows, "count", descending=True)[:limit]


def pivot(records: Iterable[Record], down: str, across: str, measure: str = "count") -> list[Record]:
    """A row per value of one expression and a column per value of another. Empty cells are None.

    Example
    =======

    >>> pivot([{"host": "a", "level": "warn"}, {"host": "b", "level": "info"}], "host", "level")
    [{'host': 'a', 'info': None, 'warn': 1}, {'host': 'b', 'info': 1, 'warn': None}]
    """
    label = str(Query(down))
    cells: dict[Value, Record] = {}
    for row in summarise(records, [down, across], [measure]):
        key, heading, result = row.values()
        if key is not None and heading is not None:
            cells.setdefault(key, {})[as_text(heading)] = result
    headings = sorted({heading for row in cells.values() for heading in row} - {label})
    return [{label: key, **{heading: row.get(heading) for heading in headings}} for key, row in cells.items()]


def histogram(records: Iterable[Record], expression: str, edges: Sequence[float]) -> list[int]:
    """How many numbers lie below the first edge, from each edge up to the next, and from the last on."""
    if list(edges) != sorted(set(edges)):
        raise MeasureError("the edges of a histogram must increase")
    query = Query(expression)
    counts = [0] * (len(edges) + 1)
    for record in records:
        number = as_number(query.value(record))
        if number is not None:
            counts[bisect_right(edges, number)] += 1
    return counts
