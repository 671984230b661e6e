"""Python imports this at start-up, from PYTHONPATH. It hooks a test runner once the program imports one."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

# Taken by name, since a test may replace them in their modules.
from os import fstat
from os.path import abspath

HERE = os.path.dirname(__file__)

# For each runner's module, the module whose `install` makes it report.
HOOKS = {"unittest": "patchbench_unittest", "pytest": "patchbench_pytest"}

# The shell keeps the command's standard output open under this number.
COMMAND_OUTPUT = 9


class HookingFinder:
    """Finds a runner's module as usual, and installs its hook once it has loaded."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in HOOKS else None
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_hook(module: object) -> None:
            load(module)  # type: ignore[arg-type]
            # The program may have replaced sys.path by now.
            sys.path.append(HERE)
            __import__(HOOKS[name]).install()
            sys.path.pop()

        vars(spec.loader)["exec_module"] = load_and_hook
        return spec


def divert_prints(under_test: list[str]) -> None:
    """What the code under test prints goes to standard error, where it cannot be read as TAP."""
    paths = {os.path.normpath(os.path.join(os.environ["PATCHBENCH_ROOT"], path)) for path in under_test}
    command_output = os.environ["PATCHBENCH_OUTPUT"]
    write_text, write_bytes, write_descriptor = sys.stdout.write, sys.stdout.buffer.write, os.write

    def diverts(descriptor: int) -> bool:
        caller = sys._getframe(1).f_back
        names = caller.f_globals if caller else {}
        is_under_test = names.get("__name__") != "__main__" and abspath(names.get("__file__") or "/") in paths
        return is_under_test and inode_of(descriptor) == command_output

    class DescriptorWriter:
        """A plain function would become a method where a class keeps `os.write`."""

        def __call__(self, descriptor: int, data: bytes) -> int:
            return write_descriptor(2 if diverts(descriptor) else descriptor, data)

    def write_to_buffer(data: bytes) -> int:
        # A stream that has replaced this one may flush the test's own text while the code prints.
        return write_descriptor(2, data) if sys.stdout is sys.__stdout__ and diverts(1) else write_bytes(data)

    vars(sys.stdout)["write"] = lambda text: sys.stderr.write(text) if diverts(1) else write_text(text)
    vars(sys.stdout.buffer)["write"] = write_to_buffer
    vars(os)["write"] = DescriptorWriter()


def prints_to_command_output() -> bool:
    """False where a test captures this process's output."""
    # Not every program hands the descriptor on to its children, so the first process notes what it stands for.
    command_output = os.environ.setdefault("PATCHBENCH_OUTPUT", inode_of(COMMAND_OUTPUT))
    return command_output != "0" and command_output == inode_of(1)


def inode_of(descriptor: int) -> str:
    try:
        return str(fstat(descriptor).st_ino)
    except OSError:
        return "0"


def run_other_sitecustomize() -> None:
    """This file hides the project's or the system's file of the same name."""
    spec = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != HERE])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if "PATCHBENCH_RESULTS" in os.environ and "PATCHBENCH_CLAIMED" not in os.environ:
    sys.meta_path.insert(0, HookingFinder())
if os.environ.get("PATCHBENCH_UNDER_TEST") and prints_to_command_output():
    divert_prints(os.environ["PATCHBENCH_UNDER_TEST"].split("\n"))
run_other_sitecustomize()
