"""Reads the user's files for the repair, and makes the checks that need the disk or Python itself."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable

from .insides import Coder

Texts = dict[str, str]
"""By path from the repository's root."""

MOST_BYTES = 10_000_000


def read_texts(coder: Coder, paths: Iterable[str]) -> Texts:
    texts = {relative_path(coder, path): read_text(coder, path) for path in sorted(paths)}
    return {path: text for path, text in texts.items() if text is not None}


def read_text(coder: Coder, path: str) -> str | None:
    """In Aider's encoding, and with the file's own line ends unless the user has chosen some with --line-endings."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MOST_BYTES:
            return None
        with open(path, encoding=coder.io.encoding, newline=None if coder.io.newline else "") as file:
            return file.read()
    except (OSError, UnicodeError):
        return None


def relative_path(coder: Coder, path: str) -> str:
    return os.path.relpath(path, coder.root)


def named_in(coder: Coder, reply: str) -> list[str]:
    """The repository's files that the reply names. An edit to one of them is no edit to a new file, or to another."""
    names = {word.rstrip(".").replace("\\", "/") for word in re.findall(r"[\w./\\@+-]+", reply)}
    paths = [os.path.normpath(os.path.join(coder.root, name)) for name in names]
    return [path for path in paths if os.path.isfile(path) and is_inside(coder, path)]


def may_write(coder: Coder, path: str, before: str | None, after: str) -> bool:
    full_path = os.path.join(coder.root, path)
    # A file that could not be read is not a new one.
    if not is_inside(coder, full_path) or (before is None and os.path.lexists(full_path)):
        return False
    try:
        # Aider would empty the file before it found that out.
        after.encode(coder.io.encoding)
    except UnicodeError:
        return False
    return not path.endswith((".py", ".pyi")) or compiles(after) or not compiles(before or "")


def is_inside(coder: Coder, path: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(coder.root), ""))


def compiles(text: str) -> bool:
    """Nothing is run. Python sees faults of indentation that a syntax tree's grammar lets pass."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text.removeprefix("\ufeff"), "<repair>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True
