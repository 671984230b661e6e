"""Tells quickly that a file has nothing for Aider's linters to report, which is the usual case.

Any finding, and any doubt, is left to the linters themselves, so every word that a model reads is theirs.
"""

from __future__ import annotations

import ast
import importlib
import importlib.metadata
import os
import re
import sys
import tokenize
import warnings

# The codes that Aider selects. Those of its E9 are files that cannot be read or parsed.
FATAL_CODES = {"F821", "F823", "F831", "F406", "F407", "F701", "F702", "F704", "F706"}
STOCK_PLUGINS = {"flake8", "mccabe"}
FLAKE8_IMPORTS = {"flake8", "mccabe", "pycodestyle", "pyflakes"}

# Where Python's parser and the tokenizer that flake8 also runs can disagree: form feeds, carriage returns, and a
# backslash that continues from or onto an empty line.
ODD_LAYOUT = re.compile(rb"[\f\r]|\n[ \t]*\\\n|\\\n[ \t]*(\n|#|\Z)")


def parses_cleanly(path: str, code: str) -> bool:
    """Aider visits every node in search of errors. The root already knows whether there is one."""
    linter = importlib.import_module("aider.linter")
    try:
        language = linter.filename_to_lang(path)
        # Aider does not parse TypeScript at all.
        if language == "typescript":
            return False
        return not linter.get_parser(language).parse(code.encode()).root_node.has_error
    except Exception:
        return False


def load_flake8() -> bool:
    """Loads flake8's checker. False where there is none, or where further plugins would run too."""
    try:
        importlib.import_module("flake8.plugins.pyflakes")
        plugins = importlib.metadata.entry_points(group="flake8.extension")
        return all(plugin.module.partition(".")[0] in STOCK_PLUGINS for plugin in plugins)
    except Exception:
        return False


def flake8_is_silent(root: str, path: str) -> bool:
    """Runs, in this process, the one checker of flake8 that has fatal codes. Most of flake8's time goes on the others."""
    try:
        if path.startswith("-") or shadows_a_module(root):
            return False
        with open(os.path.join(root, path), "rb") as file:
            if ODD_LAYOUT.search(b"\n" + file.read()):
                return False
        with tokenize.open(os.path.join(root, path)) as text:
            source = text.read()
        # Aider passes on whatever flake8 prints, a warning of Python's parser too.
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            checker = importlib.import_module("flake8.plugins.pyflakes").FlakesChecker(ast.parse(source), path)
        return not warned and not any(message[:4] in FATAL_CODES for _line, _column, message, _ in checker.run())
    except Exception:
        return False


def shadows_a_module(root: str) -> bool:
    """`python -m flake8` imports from the repository first, so a `token.py` there breaks it, and Aider reports that."""
    names = {name.partition(".")[0] for name in os.listdir(root)}
    # Many projects have a folder named `test`, and nothing imports Python's own.
    return not names.isdisjoint((sys.stdlib_module_names | FLAKE8_IMPORTS) - {"test"})
