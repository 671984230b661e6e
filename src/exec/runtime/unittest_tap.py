"""Runs unittest files and writes TAP to a file, where what the code under test prints cannot garble it."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import unittest
from collections.abc import Iterator

REPORT = os.path.abspath(".patchbench.tap")


def main(paths: list[str]) -> int:
    sys.path[:1] = [os.getcwd(), *sorted({os.path.dirname(os.path.abspath(path)) for path in paths})]
    result = TapResult()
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


class TapResult(unittest.TestResult):
    """Reports each test once, however many subtests it has."""

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.before = (len(self.failures), len(self.errors), len(self.skipped), len(self.expectedFailures))
        self.passed = False

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passed = True

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        failures, errors, skipped, expected = self.before
        traces = [trace for _, trace in self.failures[failures:] + self.errors[errors:]]
        name = test.shortDescription() or ".".join(test.id().split(".")[-2:])
        name = name.replace("\\", "\\\\").replace("#", "\\#")
        with open(REPORT, "a", encoding="utf-8", errors="replace") as report:
            if self.passed or len(self.expectedFailures) > expected:
                report.write(f"ok - {name}\n")
            elif not traces and len(self.skipped) > skipped:
                report.write(f"ok - {name} # SKIP\n")
            else:
                report.write(f"not ok - {name}\n  --- {json.dumps({'message': exception_of(traces)})}\n")


def exception_of(traces: list[str]) -> str:
    """The exception's own lines, which follow the last frame of the first traceback."""
    if not traces:
        return "It was interrupted, or was expected to fail."
    lines = traces[0].rstrip().split("\n")
    last_frame = max((index for index, line in enumerate(lines) if line.startswith('  File "')), default=0)
    start = next((index for index in range(last_frame, len(lines)) if not lines[index].startswith(" ")), 0)
    return "\n".join(lines[start:])[:2000]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
