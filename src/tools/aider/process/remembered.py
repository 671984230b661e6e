"""Results that Aider worked out in one trial, kept for the later ones.

A trial is a fork, so it starts with all that the launcher knows. It sends what it adds back to the launcher as it ends.
A result is stored as JSON under a hash of everything that it depends on, so a trial can only find what it would have
worked out itself.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

Result = TypeVar("Result")
Message = tuple[str, list[object], dict[str, object]]

MOST_CHARACTERS = 64 * 2**20
# A file's times tell that it is unchanged only once they are older than the coarsest clock of any file system.
SETTLED_NS = 2 * 10**9

known: dict[str, str] = {}
added: dict[str, str] = {}
known_characters = 0


def remember(key: object, compute: Callable[[], Result], io: object = None) -> Result:
    """What `compute` gave for this key before, or gives now. What it told the user through `io` is told again."""
    name = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    if name in known:
        stored, stored_messages = json.loads(known[name])
        for method, args, options in stored_messages:
            getattr(io, method)(*args, **options)
        return cast(Result, stored)
    with messages_of(io) as messages:
        result = compute()
    # Aider's functions return something empty when they fail, and a failure may not come again.
    if result:
        known[name] = added[name] = json.dumps([result, messages])
    return result


def keep(results: dict[str, str]) -> None:
    """Takes a trial's additions into the launcher. When it is full, it starts again."""
    global known_characters
    size = sum(len(name) + len(text) for name, text in results.items())
    if known_characters + size > MOST_CHARACTERS:
        known.clear()
        known_characters = 0
    known.update(results)
    known_characters += size


def file_digest(path: str) -> str | None:
    """A hash of the file's content. A file that has stayed in place since an earlier trial is not read again."""
    try:
        stats = os.stat(path)
        name = f"{stats.st_ino} {stats.st_ctime_ns} {stats.st_size} {path}"
        if name in known:
            return known[name]
        with open(path, "rb") as file:
            digest = hashlib.sha256(file.read()).hexdigest()
    except OSError:
        return None
    if stats.st_ctime_ns < time.time_ns() - SETTLED_NS:
        known[name] = added[name] = digest
    return digest


@contextlib.contextmanager
def messages_of(io: object, mute: bool = False) -> Iterator[list[Message]]:
    """Collects what Aider tells the user meanwhile."""
    messages: list[Message] = []

    def listener(method: str) -> Callable[..., None]:
        tell = getattr(io, method)

        def listen(*args: object, **options: object) -> None:
            messages.append((method, list(args), options))
            if not mute:
                tell(*args, **options)

        return listen

    with contextlib.ExitStack() as stack:
        for method in ("tool_output", "tool_warning", "tool_error") if io else ():
            stack.enter_context(replaced(io, method, listener(method)))
        yield messages


@contextlib.contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
