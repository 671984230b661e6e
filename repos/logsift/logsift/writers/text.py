"""Turns records into text for a terminal or for another program."""

import csv
import io
import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from logsift.records import Record, Value, as_number, as_text

Writer = Callable[[Sequence[Record]], str]

MAX_CELL = 60
EIGHTHS = " ▏▎▍▌▋▊▉"
LEADING_COLUMNS = ["time", "level", "message"]


def write(records: Sequence[Record], format_name: str) -> str:
    if format_name not in WRITERS:
        raise ValueError(f"unknown format {format_name!r}")
    return WRITERS[format_name](records)


def columns(records: Iterable[Record]) -> list[str]:
    """Every field that occurs: the well-known ones, then the rest in the order first seen."""
    seen = dict.fromkeys(key for record in records for key in record)
    leading = [name for name in LEADING_COLUMNS if name in seen]
    return leading + [name for name in seen if name not in leading]


def write_json(records: Sequence[Record]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write_csv(records: Sequence[Record]) -> str:
    if not records:
        return ""
    names = columns(records)
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_csv_cell(name) for name in names)
    for record in records:
        writer.writerow(_csv_cell(record.get(name)) for name in names)
    return output.getvalue()


def _csv_cell(value: Value) -> str:
    # A spreadsheet would run such a cell as a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return "'" + value
    return as_text(value)


def write_logfmt(records: Sequence[Record]) -> str:
    return "".join(logfmt_line(record) + "\n" for record in records)


def logfmt_line(record: Record) -> str:
    """One record as pairs: level=warn message="disk is 91 % full" city=Zürich."""
    return " ".join(f"{key}={_logfmt_value(value)}" for key, value in record.items())


def _logfmt_value(value: Value) -> str:
    text = as_text(value)
    if " " in text:
        return f'"{text}"'
    return text


def write_table(records: Sequence[Record]) -> str:
    """Aligned columns. Those that hold only numbers are aligned to the right.

    ::

        path     │ count
        ─────────┼──────
        /login   │   112
        /pricing │     7
    """
    if not records:
        return "(no records)\n"
    names = columns(records)
    header = [cell(name) for name in names]
    body = [[cell(record.get(name)) for name in names] for record in records]
    widths = [max(map(width, column)) for column in zip(header, *body, strict=True)]
    to_right = [is_numeric(records, name) for name in names]
    lines = []
    for row in [header, *body]:
        padded = [pad(text, size, right) for text, size, right in zip(row, widths, to_right, strict=True)]
        lines.append(" │ ".join(padded).rstrip())
    lines.insert(1, "─┼─".join("─" * size for size in widths))
    return "\n".join(lines) + "\n"


def write_expanded(records: Sequence[Record]) -> str:
    """One field per line and nothing cut short, for reading a few records closely."""
    blocks = []
    for number, record in enumerate(records, 1):
        size = max((width(printable(key)) for key in record), default=0)
        lines = [f"── record {number} ──"]
        for key, value in record.items():
            label = printable(key)
            for line in as_text(value).split("\n"):
                lines.append(f"{pad(label, size)} │ {printable(line)}".rstrip())
                label = ""
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def write_chart(records: Sequence[Record]) -> str:
    """A bar per record. The last field is its length and the others are its label."""
    bars = []
    for record in records:
        values = list(record.values())
        number = as_number(values[-1]) if values else None
        if number is not None:
            bars.append((" ".join(cell(value) for value in values[:-1]), number))
    if not bars:
        return "(no numbers)\n"
    size = max(width(label) for label, _ in bars)
    top = max(number for _, number in bars)
    lines = [f"{pad(label, size)} {bar(number, top)} {cell(number)}" for label, number in bars]
    return "\n".join(lines) + "\n"


WRITERS: dict[str, Writer] = {
    "table": write_table,
    "expanded": write_expanded,
    "chart": write_chart,
    "json": write_json,
    "csv": write_csv,
    "logfmt": write_logfmt,
}


def bar(number: float, top: float, size: int = 30) -> str:
    """A bar that fills `size` columns when the number reaches `top`."""
    if number <= 0 or top <= 0:
        return " " * size
    full, rest = divmod(max(round(number / top * size * 8), 1), 8)
    return ("█" * full + EIGHTHS[rest].strip()).ljust(size)


def is_numeric(records: Iterable[Record], name: str) -> bool:
    values = [record[name] for record in records if record.get(name) is not None]
    return bool(values) and all(type(value) in (int, float) for value in values)


def cell(value: Value) -> str:
    """A value on one short line."""
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    return shorten(printable(as_text(value)), MAX_CELL)


def printable(text: str) -> str:
    """Control characters come from outside and must not reach the terminal."""
    text = text.replace("\n", "↵").replace("\t", " ")
    return "".join("·" if unicodedata.category(character) == "Cc" else character for character in text)


def width(text: str) -> int:
    """The columns that text takes in a terminal: 東京 takes four."""
    size = 0
    for character in text:
        if unicodedata.combining(character):
            continue
        size += 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
    return size


def shorten(text: str, limit: int) -> str:
    if width(text) <= limit:
        return text
    kept = ""
    for character in text:
        if width(kept + character) >= limit:
            break
        kept += character
    return kept + "…"


def pad(text: str, size: int, right: bool = False) -> str:
    space = " " * (size - width(text))
    return space + text if right else text + space
