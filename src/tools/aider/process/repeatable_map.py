"""Makes Aider's repo map depend on the files alone, in warm and cold trials alike.

tree-sitter returns a file's references in an order that depends on addresses in memory, and Aider counts the last of
them twice. That shifts the ranking, and so what fits into the map. Here they come in the order of the text, much as
PYTHONHASHSEED fixes the order of Aider's sets.
"""

from __future__ import annotations

import importlib
from typing import Any


def install() -> None:
    repo_map = importlib.import_module("aider.repomap").RepoMap
    run_captures = getattr(repo_map, "_run_captures", None)
    if run_captures is None:
        return

    def in_text_order(*args: object) -> Any:
        captures = run_captures(*args)
        for nodes in captures.values() if isinstance(captures, dict) else ():
            nodes.sort(key=lambda node: (node.start_byte, node.end_byte))
        return captures

    repo_map._run_captures = in_text_order
