"""Finds out what Aider would do with a reply, by letting it do so on copies of the files.

A copy of the coder runs Aider's own `apply_updates`. Each path that it asks for leads into a temporary folder, to
which the real file is copied first: /home/shop/cart.js becomes TEMP/home/shop/cart.js. It prints nothing, touches no
git repository, and hears yes to every question.
"""

from __future__ import annotations

import contextlib
import copy
import importlib
import io
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

from .files import is_inside, read_text, relative_path
from .insides import Coder, replaced


@dataclass
class Rehearsal:
    outcome: Literal["accepted", "rejected", "dropped"]
    changes: dict[str, str | None] = field(default_factory=dict)
    """By relative path. `None` for a file that is gone, or is no text."""
    opened: list[str] = field(default_factory=list)
    """The real paths of the files that Aider looked for."""
    shell_commands: list[str] = field(default_factory=list)


class Copies:
    """Copies of real files, each made when it is first asked for."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.paths: dict[str, str] = {}

    def of(self, real: str) -> str:
        if real not in self.paths:
            path = self.paths[real] = self.folder + os.path.abspath(real)
            if os.path.isdir(real):
                os.makedirs(path, exist_ok=True)
            elif os.path.isfile(real):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                shutil.copyfile(real, path)
        return self.paths[real]


class OrderedFiles(list[str]):
    """Aider tries a block on the chat's files in the order of its set. A set of other paths would have another."""

    def add(self, path: str) -> None:
        self.append(path)


def rehearse(coder: Coder, plain_apply: Callable[[Coder], Any]) -> Rehearsal:
    with tempfile.TemporaryDirectory(prefix="patchbench-") as folder:
        copies = Copies(folder)
        stand_in = stand_in_for(coder, copies)
        blocks = importlib.import_module("aider.coders.editblock_coder")
        # The hint for a failed block takes Aider far longer than the matching does, and nobody reads this one.
        with replaced(blocks, find_similar_lines=lambda *_: ""):
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                plain_apply(stand_in)
        changes = {}
        for real, path in copies.paths.items():
            text = read_text(coder, path)
            if text != read_text(coder, real):
                changes[relative_path(coder, real)] = text
    outcome: Literal["accepted", "rejected"] = "accepted" if stand_in.reflected_message is None else "rejected"
    return Rehearsal(outcome, changes, list(copies.paths), stand_in.shell_commands)


def stand_in_for(coder: Coder, copies: Copies) -> Coder:
    stand_in = copy.copy(coder)
    stand_in.root = copies.of(str(coder.root))
    stand_in.abs_root_path = lambda path: copies.of(coder.abs_root_path(path))
    stand_in.abs_fnames = OrderedFiles(copies.of(path) for path in coder.abs_fnames)
    stand_in.shell_commands = []
    stand_in.reflected_message = None
    stand_in.dry_run = False
    stand_in.dirty_commits = False
    stand_in.check_added_files = do_nothing
    if coder.repo:
        stand_in.repo = stand_in_for_git(coder)

    stand_in.io = copy.copy(coder.io)
    stand_in.io.dry_run = False
    stand_in.io.confirm_ask = lambda *_, **__: True
    stand_in.io.tool_output = stand_in.io.tool_warning = stand_in.io.tool_error = do_nothing
    return stand_in


def stand_in_for_git(coder: Coder) -> SimpleNamespace:
    """No file inside the repository needs adding. Git refuses one outside it, and Aider then applies nothing."""

    def path_in_repo(path: str) -> bool:
        return is_inside(coder, coder.abs_root_path(path)) or bool(coder.repo.path_in_repo(path))

    def add(path: str) -> None:
        raise OSError(f"{path} is outside the repository")

    git = SimpleNamespace(git=SimpleNamespace(add=add))
    return SimpleNamespace(path_in_repo=path_in_repo, git_ignored_file=coder.repo.git_ignored_file, repo=git)


def do_nothing(*_: object, **__: object) -> None:
    pass
