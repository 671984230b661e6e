"""Has Aider apply a repair in place of the reply's own edits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .ask import Repair
from .files import read_text
from .insides import Coder, replaced

Edit = tuple[str, str]
"""A path, and the file's whole new text."""


class FilesChanged(BaseException):
    """No `Exception`, or Aider would catch it and blame the model."""


def apply_repair(coder: Coder, repair: Repair, plain_apply: Callable[[Coder], Any]) -> set[str] | None:
    """Returns the edited paths, or `None` if the reply is left to Aider after all.

    Only parsing and matching are replaced. Aider still asks before it makes a file, skips what git ignores, and
    commits the user's own changes first.
    """
    if repair.question and not coder.io.confirm_ask(repair.question, default="n", subject="\n".join(repair.after)):
        return None

    def write(allowed: list[Edit]) -> None:
        # The user's editor, or a commit hook, may have written while Aider waited for an answer.
        for path, _ in allowed:
            if (read_text(coder, coder.abs_root_path(path)) or "") != repair.before.get(path, ""):
                raise FilesChanged
        if allowed or not repair.after:
            coder.io.tool_output(repair.line)
        for path, text in allowed:
            coder.io.write_text(coder.abs_root_path(path), text)

    edits = list(repair.after.items())
    try:
        with replaced(coder, get_edits=lambda: edits, apply_edits_dry_run=lambda same: same, apply_edits=write):
            edited = set(plain_apply(coder))
    except FilesChanged:
        return None
    coder.shell_commands = [*coder.shell_commands, *repair.shell_commands]
    return edited
