"""Reports the tests of a unittest run, each once however many subtests it has."""

from __future__ import annotations

import os
import unittest
from collections.abc import Iterator
from contextlib import contextmanager

from patchbench_results import Results, claim_results


def install() -> None:
    """Makes unittest's own runner report, and so every runner that builds on it, such as Django's."""
    plain_run = unittest.TextTestRunner.run

    def run(runner: unittest.TextTestRunner, tests: unittest.TestSuite) -> unittest.TestResult:
        if not claim_results():
            return plain_run(runner, tests)
        result = runner._makeResult()
        vars(runner)["_makeResult"] = lambda: result
        try:
            with reporting(result):
                return plain_run(runner, tests)
        finally:
            del vars(runner)["_makeResult"]
            os.environ.pop("PATCHBENCH_CLAIMED", None)

    unittest.TextTestRunner.run = run  # type: ignore[assignment, method-assign]


@contextmanager
def reporting(result: unittest.TestResult) -> Iterator[None]:
    watcher = Watcher(result)
    yield
    for holder, trace in result.errors:
        # What fails in setUpClass, tearDownModule and the like belongs to no test.
        if not isinstance(holder, unittest.TestCase):
            watcher.results.failed(str(holder), exception_of(trace))
    watcher.results.finish()


class Watcher:
    """Stands in front of three methods of a result, whatever its class."""

    def __init__(self, result: unittest.TestResult) -> None:
        self.results = Results()
        self.result = result
        self.plain_start = result.startTest
        self.plain_success = result.addSuccess
        self.plain_stop = result.stopTest
        vars(result).update(startTest=self.start, addSuccess=self.succeed, stopTest=self.stop)
        self.reset()

    def reset(self) -> None:
        self.succeeded = False
        self.failures = len(self.result.failures)
        self.errors = len(self.result.errors)
        self.skips = len(self.result.skipped)
        self.expected_failures = len(self.result.expectedFailures)

    def start(self, test: unittest.TestCase) -> None:
        self.reset()
        self.plain_start(test)

    def succeed(self, test: unittest.TestCase) -> None:
        self.succeeded = True
        self.plain_success(test)

    def stop(self, test: unittest.TestCase) -> None:
        self.plain_stop(test)
        name = test.shortDescription() or ".".join(test.id().split(".")[-2:])
        faults = self.result.failures[self.failures :] + self.result.errors[self.errors :]
        if faults:
            self.results.failed(name, exception_of(faults[0][1]))
        elif self.succeeded or len(self.result.expectedFailures) > self.expected_failures:
            self.results.passed(name)
        elif len(self.result.skipped) > self.skips:
            self.results.skipped(name)
        else:
            self.results.failed(name, "It was interrupted, or was expected to fail.")
        # Some versions of Python stop a skipped test without having started it.
        self.reset()


def exception_of(trace: str) -> str:
    """The exception's own lines, which follow the last frame of the traceback."""
    lines = trace.rstrip().split("\n")
    last_frame = max((index for index, line in enumerate(lines) if line.startswith('  File "')), default=0)
    start = next((index for index in range(last_frame, len(lines)) if not lines[index].startswith(" ")), 0)
    return "\n".join(lines[start:])
