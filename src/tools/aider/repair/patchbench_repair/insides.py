"""What the repair takes for granted of Aider's code, which has no public interface for it."""

from __future__ import annotations

import contextlib
import importlib
import inspect
from collections.abc import Iterator
from typing import Any

Coder = Any
"""An instance of `aider.coders.base_coder.Coder`, which has no type annotations."""

TESTED_VERSION = "0.86.2"

EDITING_CODERS = {"EditBlockCoder", "UnifiedDiffCoder", "PatchCoder", "WholeFileCoder"}

# Each method of Coder that is wrapped or rehearsed: its number of parameters, and the names that it must use.
METHODS = {
    "send_message": (2, ["remove_reasoning_content", "check_for_file_mentions", "reflected_message", "apply_updates"]),
    "apply_updates": (1, ["get_edits", "apply_edits_dry_run", "prepare_to_edit", "apply_edits", "reflected_message"]),
    "prepare_to_edit": (2, ["allowed_to_edit", "dirty_commit"]),
    "allowed_to_edit": (2, ["abs_root_path", "abs_fnames", "path_in_repo", "git_ignored_file", "confirm_ask"]),
    "remove_reasoning_content": (1, ["partial_response_content", "reasoning_tag_name"]),
    "check_for_file_mentions": (2, ["add_rel_fname"]),
    "init_before_message": (1, ["num_reflections", "shell_commands"]),
    "show_usage_report": (1, ["total_tokens_sent"]),
}


def unexpected_insides() -> str | None:
    """Why this Aider cannot have the repair, or `None` if it can."""
    try:
        difference = first_difference()
    except (ImportError, AttributeError) as error:
        difference = str(error)
    if not difference:
        return None
    version = getattr(importlib.import_module("aider"), "__version__", "of an unknown version")
    return (
        f"The repair does not know the insides of this Aider ({version}): {difference}. "
        f"It was tested with Aider {TESTED_VERSION}. Install that, or set PATCHBENCH_AIDER=private to use patchbench's."
    )


def first_difference() -> str | None:
    coders = importlib.import_module("aider.coders")
    for name, (parameters, uses) in METHODS.items():
        method = getattr(coders.Coder, name)
        if inspect.iscoroutinefunction(method) or inspect.isasyncgenfunction(method):
            return f"Coder.{name} is asynchronous"
        if len(inspect.signature(method).parameters) != parameters:
            return f"Coder.{name} has other parameters"
        for used in uses:
            if used not in method.__code__.co_names:
                return f"Coder.{name} does not use {used}"
    for coder in filter(edits_files, coders.__all__):
        if coder.apply_updates is not coders.Coder.apply_updates:
            return f"{coder.__name__} applies edits in its own way"
        # A rehearsal is harmless only while every path comes from this method.
        if "abs_root_path" not in coder.apply_edits.__code__.co_names:
            return f"{coder.__name__} finds its files in its own way"
    if "newline" not in importlib.import_module("aider.io").InputOutput.write_text.__code__.co_names:
        return "InputOutput.write_text does not use newline"
    return None


def edits_files(coder_class: type) -> bool:
    """In ask, help and context modes, and as an architect, Aider applies nothing."""
    return any(ancestor.__name__ in EDITING_CODERS for ancestor in coder_class.__mro__)


@contextlib.contextmanager
def replaced(target: object, **attributes: object) -> Iterator[None]:
    """Gives an object or a module other attributes for a while."""
    own = vars(target)
    before = {name: own[name] for name in attributes if name in own}
    own.update(attributes)
    try:
        yield
    finally:
        for name in attributes:
            del own[name]
        own.update(before)
