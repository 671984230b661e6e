"""Runs the unittest files that it is given, for a scenario that names no test command."""

from __future__ import annotations

import importlib.util
import os
import sys
import unittest
from collections.abc import Iterator

sys.path[0] = os.path.join(os.path.dirname(__file__), "hooks", "python")

from patchbench_unittest import reporting  # noqa: E402


def main(paths: list[str]) -> int:
    sys.path[:1] = [os.getcwd(), *sorted({os.path.dirname(os.path.abspath(path)) for path in paths})]
    result = unittest.TestResult()
    with reporting(result):
        unittest.TestSuite(load(paths)).run(result)
    return 0 if result.wasSuccessful() else 1


def load(paths: list[str]) -> Iterator[unittest.TestSuite]:
    for path in paths:
        name = os.path.splitext(os.path.normpath(path))[0].replace(os.sep, ".")
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{path} is not a Python file")
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        yield unittest.defaultTestLoader.loadTestsFromModule(module)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
