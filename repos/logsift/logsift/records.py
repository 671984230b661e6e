"""The values that a log record can hold."""

import math
import re

Value = str | int | float | bool | None
Record = dict[str, Value]

NUMERAL = re.compile(r"-?\d{1,30}(\.\d+)?([eE][+-]?\d+)?", re.ASCII)


def as_number(value: Value) -> int | float | None:
    """A finite number, or the one that a string spells. Booleans are not numbers."""
    if isinstance(value, str):
        if not NUMERAL.fullmatch(value):
            return None
        value = int(value) if value.lstrip("-").isdigit() else float(value)
    if value is None or isinstance(value, bool):
        return None
    return value if isinstance(value, int) or math.isfinite(value) else None


def as_text(value: Value) -> str:
    """A value as it would stand in a log. None is the empty string."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)
