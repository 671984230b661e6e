"""Turns the lines of a text log into records.

Formats
=======

``json``
    One object per line. Nested keys are joined with dots.
``access``
    The common and combined formats of web servers.
``syslog``
    RFC 5424, without structured data.
``logfmt``
    Pairs such as ``level=info msg="user signed in"``.

Each parser returns None for a line that is not in its format.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone

from logsift.records import Record, Value, as_number, as_text

Parser = Callable[[str], Record | None]

ACCESS = re.compile(
    r"(?P<client>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "
    r'"(?P<request>[^"]*)" (?P<status>\d{3}) (?P<bytes>\d+|-)'
    r'(?: "(?P<referrer>[^"]*)" "(?P<agent>[^"]*)")?'
)
SYSLOG = re.compile(r"<(\d{1,3})>1 (\S+) (\S+) (\S+) (\S+) \S+ -(?: (.*))?")
PAIR = re.compile(r'\s*([^\s="]+)=("[^"]*"|[^\s"]*)(?=\s|$)')
COLOUR = re.compile(r"\x1b\[[0-9;]*m")

SEVERITIES = ["fatal", "fatal", "fatal", "error", "warn", "info", "info", "debug"]
TIME_FORMATS = ["%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%dT%H:%M:%S.%f%z", "%d/%b/%Y:%H:%M:%S %z"]
FIELD_ALIASES = {"@timestamp": "time", "ts": "time", "lvl": "level", "severity": "level", "msg": "message"}
LEVEL_ALIASES = {"warning": "warn", "err": "error", "critical": "fatal", "panic": "fatal", "trace": "debug"}


@dataclass
class Skipped:
    """The lines that could not be read. Only the first few are kept."""

    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)

    def add(self, number: int, line: str) -> None:
        self.count += 1
        if len(self.examples) < 5:
            self.examples.append((number, line))


def read(lines: Iterable[str], format_name: str = "auto", skipped: Skipped | None = None) -> Iterator[Record]:
    """The records of a log. Indented lines, such as a stack trace, go to the `detail` of the one before."""
    if format_name != "auto" and format_name not in PARSERS:
        raise ValueError(f"unknown format {format_name!r}")
    parser = PARSERS.get(format_name, parse_any)
    pending: Record | None = None
    for number, raw in enumerate(lines, 1):
        line = COLOUR.sub("", raw).rstrip("\r\n")
        if number == 1:
            line = line.removeprefix("\ufeff")
        if not line.strip():
            continue
        if line[0] in " \t" and pending is not None:
            earlier = as_text(pending.get("detail"))
            pending["detail"] = f"{earlier}\n{line}" if earlier else line
            continue
        if pending is not None:
            yield pending
        record = parser(line)
        pending = None if record is None else normalise(record)
        if record is None and skipped is not None:
            skipped.add(number, line)
    if pending is not None:
        yield pending


def parse_any(line: str) -> Record | None:
    for parser in PARSERS.values():
        record = parser(line)
        if record is not None:
            return record
    return None


def parse_json(line: str) -> Record | None:
    try:
        document = json.loads(line)
    except ValueError:
        return None
    if not isinstance(document, dict):
        return None
    return dict(_flatten(document, ""))


def _flatten(document: dict[str, object], prefix: str) -> Iterator[tuple[str, Value]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, (str, int, float)):
            yield prefix + key, value
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False)


def parse_access(line: str) -> Record | None:
    found = ACCESS.fullmatch(line)
    if found is None:
        return None
    record: Record = {key: text for key, text in found.groupdict().items() if text not in (None, "-")}
    record["status"] = int(found["status"])
    record["bytes"] = as_number(found["bytes"]) or 0
    words = found["request"].split(" ")
    # Anything else is a scanner's noise, and stays as it came.
    if len(words) == 3:
        del record["request"]
        record["method"] = words[0]
        record["path"], _, query = words[1].partition("?")
        if query:
            record["query"] = query
    return record


def parse_syslog(line: str) -> Record | None:
    found = SYSLOG.fullmatch(line)
    if found is None:
        return None
    priority, time, host, app, process, message = found.groups()
    record: Record = {"level": SEVERITIES[int(priority) % 8], "message": message or ""}
    for key, text in (("time", time), ("host", host), ("app", app), ("pid", process)):
        if text != "-":
            record[key] = text
    return record


def parse_logfmt(line: str) -> Record | None:
    """A quoted value is always a string. A bare one may be a number, a boolean or, if empty, None."""
    record: Record = {}
    line = line.strip()
    position = 0
    while position < len(line):
        found = PAIR.match(line, position)
        if found is None:
            return None
        key, text = found.groups()
        record[key] = text[1:-1] if text.startswith('"') else _bare_value(text)
        position = found.end()
    return record or None


def _bare_value(text: str) -> Value:
    if text == "":
        return None
    if text in ("true", "false"):
        return text == "true"
    number = as_number(text)
    return text if number is None else number


PARSERS: dict[str, Parser] = {
    "json": parse_json,
    "access": parse_access,
    "syslog": parse_syslog,
    "logfmt": parse_logfmt,
}


def normalise(record: Record) -> Record:
    """Give `time`, `level` and `message` the same name and form in every format."""
    result: Record = {}
    for key, value in record.items():
        alias = FIELD_ALIASES.get(key, key)
        result[key if alias in record or alias in result else alias] = value
    level = result.get("level")
    if isinstance(level, str):
        result["level"] = LEVEL_ALIASES.get(level.lower(), level.lower())
    moment = parse_time(result.get("time"))
    if moment is not None:
        result["time"] = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return result


def parse_time(value: Value) -> datetime | None:
    """A moment in UTC, from text with an offset or from seconds or milliseconds since 1970."""
    number = as_number(value)
    if number is not None:
        try:
            # As seconds, anything larger would be later than the year 5000.
            return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, timezone.utc)
        except (OverflowError, OSError, ValueError):
            return None
    for time_format in TIME_FORMATS:
        try:
            return datetime.strptime(as_text(value), time_format).astimezone(timezone.utc)
        except (OverflowError, ValueError):
            continue
    return None
