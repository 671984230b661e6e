"""Groups messages that differ only in their variable parts."""

import re
from collections.abc import Iterable

from logsift.aggregate import order, summarise
from logsift.records import Record

UUID = "-".join(f"[0-9a-fA-F]{{{size}}}" for size in (8, 4, 4, 4, 12))


def pattern(message: str) -> str:
    text = ""
    while message.count('"') >= 2:
        before, _, message = message.split('"', 2)
        text += before + "{str}"
    text = re.sub(r"\s+", " ", text + message).strip()
    text = re.sub(r"\d+\.\d+\.\d+\.\d+", "{ip}", re.sub(UUID, "{id}", text))
    return re.sub(r"\d+\.\d+|\d+", "{n}", text)


def common_patterns(records: Iterable[Record]) -> list[Record]:
    texts = sorted(pattern(message) for record in records if isinstance(message := record.get("message"), str))
    rows = summarise([{"pattern": text} for text in texts if text], ["pattern"], ["count"])
    return order(rows, "count", descending=True)
