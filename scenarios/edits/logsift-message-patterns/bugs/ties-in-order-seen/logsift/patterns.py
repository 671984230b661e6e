"""Groups messages that differ only in their variable parts."""

import re
from collections import Counter
from collections.abc import Iterable

from logsift.records import Record

QUOTED = re.compile(r'"[^"]*"')

# From the most specific to the least: an address is also a run of numbers.
PLACEHOLDERS = [
    (re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE), "{id}"),
    (re.compile(r"\d+(?:\.\d+){3}"), "{ip}"),
    (re.compile(r"\d+(?:\.\d+)?"), "{n}"),
]


def pattern(message: str) -> str:
    """The message with placeholders for strings, ids, addresses and numbers."""
    text = " ".join(QUOTED.sub("{str}", message).split())
    for expression, placeholder in PLACEHOLDERS:
        text = expression.sub(placeholder, text)
    return text


def common_patterns(records: Iterable[Record]) -> list[Record]:
    """Each pattern with its count, the most frequent first."""
    messages = (record.get("message") for record in records)
    counts = Counter(pattern(message) for message in messages if isinstance(message, str) and message.strip())
    ranked = counts.most_common()
    return [{"pattern": text, "count": count} for text, count in ranked]
