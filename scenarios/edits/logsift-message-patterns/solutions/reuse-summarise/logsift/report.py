"""A Markdown digest of a log, to paste into an incident ticket.

```python
from logsift.report import Options, render

print(render(records, Options(title="Checkout outage", samples=5)))
```

A section that would have nothing to say is left out.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from logsift import patterns
from logsift.aggregate import histogram, order, pivot, summarise, top
from logsift.query import Query
from logsift.records import Record, Value, as_number, as_text
from logsift.writers.text import bar, cell, columns, is_numeric

LEVELS = ["fatal", "error", "warn", "info", "debug"]
FAILED = Query('level in ("error", "fatal") or status >= 500')
MAX_DETAIL_LINES = 20
DURATIONS = {0.01: "10 ms", 0.1: "100 ms", 0.5: "500 ms", 1: "1 s", 5: "5 s"}


@dataclass(frozen=True)
class Options:
    title: str = "Log report"
    rows: int = 10
    samples: int = 3


# A section gives the paragraphs, tables and code blocks under its heading.
Section = Callable[[Sequence[Record], Options], list[str]]


def render(records: Sequence[Record], options: Options | None = None) -> str:
    options = options or Options()
    blocks = [f"# {options.title}", _overview(records)]
    for heading, section in SECTIONS:
        content = section(records, options)
        if content:
            blocks.extend([f"## {heading}", *content])
    return "\n\n".join(blocks) + "\n"


# Markdown


def code_block(text: str, language: str = "") -> str:
    """Text in a fence, without a newline at the end.

    ```text
    Traceback (most recent call last):
    ```
    """
    body = text.rstrip("\n")
    return f"```{language}\n{body}\n```"


def code_span(text: str) -> str:
    """Text as code within a line: `GET /login`."""
    return f"`{text}`"


def table(rows: Sequence[Record]) -> str:
    """A table. Columns of numbers are aligned to the right.

    ```markdown
    | path | count |
    | --- | ---: |
    | /login | 112 |
    ```
    """
    names = columns(rows)
    lines = [
        _table_row([_table_cell(name) for name in names]),
        _table_row(["---:" if is_numeric(rows, name) else "---" for name in names]),
    ]
    for row in rows:
        lines.append(_table_row([_table_cell(row.get(name)) for name in names]))
    return "\n".join(lines)


def _table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _table_cell(value: Value) -> str:
    return cell(value).replace("\\", "\\\\").replace("|", "\\|").replace("<", "\\<")


# Sections


def _overview(records: Sequence[Record]) -> str:
    if not records:
        return "No records."
    sentence = _count(len(records), "record")
    times = sorted(_times(records))
    if times:
        sentence += f" from {times[0]} to {times[-1]}"
    failures = sum(FAILED.matches(record) for record in records)
    if failures:
        return f"{sentence}, with {_count(failures, 'failure')} ({_percent(failures, len(records))})."
    return f"{sentence}, with no failures."


def _levels(records: Sequence[Record], options: Options) -> list[str]:
    counts = Counter(as_text(record["level"]) for record in records if record.get("level"))
    if not counts:
        return []
    names = [name for name in LEVELS if name in counts] + sorted(set(counts) - set(LEVELS))
    rows: list[Record] = [
        {"level": name, "count": counts[name], "share": _percent(counts[name], len(records))} for name in names
    ]
    return [table(rows)]


def _hosts(records: Sequence[Record], options: Options) -> list[str]:
    """Levels by host, which tells one sick machine from a general fault."""
    rows = pivot(records, "host", "level")
    if len(rows) < 2:
        return []
    rows = order(order(rows, "host"), "error", descending=True)
    blocks = [table(rows[: options.rows])]
    if len(rows) > options.rows:
        blocks.append(f"{_count(len(rows) - options.rows, 'more host')} not shown.")
    return blocks


def _timeline(records: Sequence[Record], options: Options) -> list[str]:
    """Failures by the minute, or by the hour or the day if that would be too many rows.

    ```text
    2024-03-01T09:14 ███████▌                       3
    2024-03-01T09:15 ██████████████████████████████ 12
    ```
    """
    times = _times(list(FAILED.filter(records)))
    for example in ("2024-03-01T09:14", "2024-03-01T09", "2024-03-01"):
        counts = Counter(time[: len(example)] for time in times)
        if len(counts) <= options.rows:
            break
    if len(counts) < 2:
        return []
    peak = max(counts.values())
    lines = [f"{start} {bar(count, peak)} {count}" for start, count in sorted(counts.items())]
    return [code_block("\n".join(lines), "text")]


def _statuses(records: Sequence[Record], options: Options) -> list[str]:
    rows = top(records, "status", options.rows)
    return [table(order(rows, "status"))] if rows else []


def _durations(records: Sequence[Record], options: Options) -> list[str]:
    """How long requests took. Empty rows at either end are left out.

    ```text
    under 100 ms ██████████████████████████████ 40
    under 500 ms ███▊                           5
    ```
    """
    counts = histogram(records, "took", list(DURATIONS))
    used = [index for index, count in enumerate(counts) if count]
    if not used:
        return []
    labels = [f"under {name}" for name in DURATIONS.values()] + ["slower"]
    lines = [f"{label:<12} {bar(count, max(counts))} {count}" for label, count in zip(labels, counts, strict=True)]
    return [code_block("\n".join(lines[used[0] : used[-1] + 1]), "text")]


def _slowest(records: Sequence[Record], options: Options) -> list[str]:
    timed = [record for record in records if record.get("path") and as_number(record.get("took")) is not None]
    if not timed:
        return []
    rows = summarise(timed, ["path"], ["count", "mean(took) as mean", "max(took) as max"])
    return [table(order(rows, "mean", descending=True)[: options.rows])]


def _clients(records: Sequence[Record], options: Options) -> list[str]:
    rows = top(FAILED.filter(records), "client", options.rows)
    return [table(rows)] if rows else []


def _samples(records: Sequence[Record], options: Options) -> list[str]:
    """The first failure with each summary, and its stack trace if it has one.

    ````markdown
    `payment declined` at 2024-03-01T09:14:07.000Z

    ```text
      File "checkout", line 12, in charge
    ```
    ````
    """
    firsts: dict[str, Record] = {}
    for record in FAILED.filter(records):
        firsts.setdefault(_summary(record), record)
    blocks = []
    for summary, record in list(firsts.items())[: options.samples]:
        when = f" at {cell(record['time'])}" if record.get("time") else ""
        blocks.append(code_span(summary) + when)
        lines = as_text(record.get("detail")).splitlines()
        if lines:
            blocks.append("```text\n" + "\n".join(lines[:MAX_DETAIL_LINES]) + "\n```")
        if len(lines) > MAX_DETAIL_LINES:
            blocks.append(f"{_count(len(lines) - MAX_DETAIL_LINES, 'more line')} not shown.")
    return blocks


def _patterns(records: Sequence[Record], options: Options) -> list[str]:
    failed = [record for record in records if FAILED.matches(record)]
    if shown := patterns.common_patterns(failed)[: options.rows]:
        return [table(shown)]
    return []


SECTIONS: list[tuple[str, Section]] = [
    ("Levels", _levels),
    ("Hosts", _hosts),
    ("Failures over time", _timeline),
    ("Status codes", _statuses),
    ("Response times", _durations),
    ("Slowest paths", _slowest),
    ("Clients with failures", _clients),
    ("Common failures", _patterns),
    ("Samples", _samples),
]


def _summary(record: Record) -> str:
    if record.get("message"):
        return as_text(record["message"])
    words = [as_text(record[name]) for name in ("status", "method", "path") if record.get(name)]
    return " ".join(words) or "(no message)"


def _times(records: Sequence[Record]) -> list[str]:
    times = [as_text(record.get("time")) for record in records]
    return [time for time in times if time.endswith("Z")]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}%"
