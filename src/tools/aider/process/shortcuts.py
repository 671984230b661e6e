"""Spares a warm Aider the work whose result is already known. Each shortcut gives exactly what Aider's own code would.

They rest on what that code reads and does, so they are taken only in the very source that they were written for.
None of them touches how a reply is parsed or applied.
"""

from __future__ import annotations

import functools
import hashlib
import importlib
import importlib.resources
import os
from collections.abc import Callable, Collection
from typing import Any

import quick_lint
from remembered import file_digest, messages_of, remember, replaced

SOURCE_FILES = ["repomap.py", "repo.py", "linter.py", "models.py", "coders/base_coder.py"]
SOURCE_DIGEST = "b6bea5508f9421e695b3525546fc86bf00d1dbd5ef2e68c4fee2898ec16661c4"  # Aider 0.86.2

# Aider's classes have no type annotations.
AiderObject = Any
Original = Callable[..., Any]


def take_shortcuts() -> bool:
    """Puts the shortcuts in place, if this is the Aider that they were written for."""
    source = importlib.resources.files("aider")
    if hashlib.sha256(b"".join(source.joinpath(name).read_bytes() for name in SOURCE_FILES)).hexdigest() != SOURCE_DIGEST:
        return False
    repomap = importlib.import_module("aider.repomap")
    linter = importlib.import_module("aider.linter")
    coder = importlib.import_module("aider.coders.base_coder").Coder
    # Aider keeps the tags of a session in a dictionary where it cannot make a database, which no later trial would see.
    vars(repomap)["Cache"] = lambda _folder: {}
    wrap(repomap.RepoMap, "get_ranked_tags_map_uncached", repo_map)
    wrap(repomap.RepoMap, "get_tags_raw", file_tags)
    wrap(importlib.import_module("aider.repo").GitRepo, "get_tracked_files", tracked_files)
    wrap(importlib.import_module("aider.models").Model, "token_count", token_count)
    wrap(coder, "get_all_abs_files", absolute_paths)
    wrap(coder, "get_file_mentions", file_mentions)
    wrap(coder, "get_ident_filename_matches", files_named_like)
    wrap(importlib.import_module("configargparse"), "already_on_command_line", flag_is_given)
    wrap(linter, "basic_lint", syntax_lint)
    if quick_lint.load_flake8():
        wrap(linter.Linter, "flake8_lint", flake8_lint)
    return True


def wrap(owner: object, name: str, shortcut: Callable[..., object]) -> None:
    """Has `shortcut` called in place of a function, with that function as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*args: object, **options: object) -> object:
        return shortcut(original, *args, **options)

    setattr(owner, name, wrapper)


def repo_map(
    original: Original,
    self: AiderObject,
    chat_files: Collection[str],
    other_files: Collection[str] | None,
    tokens: int | None,
    mentioned_files: Collection[str] | None,
    mentioned_names: Collection[str] | None,
) -> object:
    """The map depends on every file's content, on which are in the chat, on what the chat mentions, and on its size."""
    paths = sorted({*chat_files, *(other_files or ())})
    # What Aider says while it maps, such as that the first scan is slow, depends on what it has scanned before.
    scanned: set[str] = self.__dict__.setdefault("scanned_paths", set())
    key = [
        ["map", self.root, self.main_model.name, self.io.encoding, self.verbose, tokens, self.max_map_tokens],
        [sorted(names or ()) for names in (chat_files, mentioned_files, mentioned_names, scanned)],
        paths,
        [file_digest(path) for path in paths],
    ]

    def compute() -> object:
        scan_silently(self, scanned)
        return original(self, chat_files, other_files, tokens, mentioned_files, mentioned_names)

    result = remember(key, compute, self.io)
    scanned.update(paths)
    return result


def scan_silently(self: AiderObject, paths: set[str]) -> None:
    """Leaves Aider as if it had itself made the maps that were remembered."""
    with messages_of(self.io, mute=True):
        for path in paths - self.TAGS_CACHE.keys():
            if os.path.isfile(path):
                self.get_tags(path, self.get_rel_fname(path))
            else:
                self.warned_files.add(path)


def file_tags(original: Original, self: AiderObject, path: str, relative: str) -> object:
    """The definitions and references in one file."""
    repomap = importlib.import_module("aider.repomap")
    if not repomap.filename_to_lang(path):
        return original(self, path, relative)
    key = ["tags", path, relative, self.io.encoding, file_digest(path)]
    rows = remember(key, lambda: [tag[2:] for tag in original(self, path, relative)], self.io)
    return [repomap.Tag(relative, path, *row) for row in rows]


def tracked_files(original: Original, self: AiderObject) -> object:
    state = git_state(self)
    return remember(["tracked", state], lambda: original(self), self.io) if state else original(self)


def absolute_paths(original: Original, self: AiderObject) -> object:
    state = git_state(self.repo)
    return remember(["absolute", self.root, state], lambda: original(self), self.io) if state else original(self)


def files_named_like(original: Original, self: AiderObject, names: Collection[str]) -> object:
    state = git_state(self.repo)
    if not state:
        return original(self, names)
    return set(remember(["named", state, sorted(names)], lambda: [sorted(original(self, names))], self.io)[0])


def git_state(repository: AiderObject) -> list[object] | None:
    """All that decides which files are tracked. Nothing where ignore rules have a say too, or git is in disorder."""
    try:
        if repository.subtree_only or (repository.aider_ignore_file and repository.aider_ignore_file.is_file()):
            return None
        git = repository.repo
        commit = git.head.dereference_recursive(git, "HEAD")
        return [repository.root, commit, file_digest(os.path.join(git.git_dir, "index"))]
    except Exception:
        return None


def file_mentions(original: Original, self: AiderObject, content: str, ignore_current: bool = False) -> object:
    """Aider compares every file with every word. A file whose name is nowhere in the text cannot be mentioned."""
    paths = self.get_all_relative_files()
    candidates = [path for path in paths if path.replace("\\", "/").rpartition("/")[2] in content]
    with replaced(self, "get_all_relative_files", lambda: candidates):
        return original(self, content, ignore_current)


def token_count(original: Original, self: AiderObject, messages: object) -> object:
    return remember(["tokens", self.name, messages], lambda: original(self, messages))


def flag_is_given(original: Original, arguments: list[str], spellings: list[str], prefix: str) -> object:
    """Asked of each of Aider's flags, several times. Most of them are nowhere in the arguments."""
    line = " ".join(arguments)
    return any(spelling in line for spelling in spellings) and original(arguments, spellings, prefix)


def syntax_lint(original: Original, path: str, code: str) -> object:
    return None if quick_lint.parses_cleanly(path, code) else original(path, code)


def flake8_lint(original: Original, self: AiderObject, path: str) -> object:
    return None if quick_lint.flake8_is_silent(self.root, path) else original(self, path)
