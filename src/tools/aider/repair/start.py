"""Starts Aider with the repair. Aider's own interpreter runs this, and the arguments are Aider's.

A process that starts Aider in its own way, as a trial's launcher does, calls `install` alone.
"""

import importlib
import os
import sys


def install() -> None:
    """Hooks the repair into Aider, or exits with the reason why this Aider cannot have it."""
    folder = os.path.dirname(os.path.abspath(__file__))
    writes_no_bytecode = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    sys.path.insert(0, folder)
    try:
        hook = importlib.import_module("patchbench_repair.hook")
    finally:
        sys.path[:] = [entry for entry in sys.path if entry != folder]
        sys.dont_write_bytecode = writes_no_bytecode
    hook.install()


if __name__ == "__main__":
    sys.argv[0] = "aider"
    install()
    sys.exit(importlib.import_module("aider.main").main())
