"""A pytest plugin that reports each test once, over its setup, call, subtests and teardown.

PYTEST_DONT_REWRITE: it is imported before pytest starts, which would otherwise warn of that.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from patchbench_results import Results, claim_results

if TYPE_CHECKING:
    import pytest  # type: ignore[import-not-found, unused-ignore]


def install() -> None:
    """Has pytest load this plugin."""
    os.environ["PYTEST_PLUGINS"] = ",".join([*other_plugins(), __name__])


def other_plugins() -> list[str]:
    return [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]


def pytest_configure(config: pytest.Config) -> None:
    # A process that the tests start may be unable to import the plugin.
    os.environ["PYTEST_PLUGINS"] = ",".join(other_plugins())
    if claim_results():
        config.pluginmanager.register(Reporter(str(config.rootpath)))


class Reporter:
    def __init__(self, pytest_root: str) -> None:
        self.results = Results()
        self.prefix = os.path.relpath(pytest_root, os.environ["PATCHBENCH_ROOT"])
        self.reports: dict[str, list[pytest.TestReport]] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.results.failed(self.name_of(report.nodeid), message_of(report))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        reports = self.reports.pop(nodeid, [])
        failures = [report for report in reports if report.failed]
        calls = [report for report in reports if report.when == "call"]
        if failures:
            self.results.failed(self.name_of(nodeid), message_of(failures[0]))
        elif calls and calls[-1].passed:
            self.results.passed(self.name_of(nodeid))
        else:
            self.results.skipped(self.name_of(nodeid))

    def pytest_sessionfinish(self) -> None:
        self.results.finish()
        os.environ.pop("PATCHBENCH_CLAIMED", None)

    def name_of(self, nodeid: str) -> str:
        """From the working folder, since a new pyproject.toml can move pytest's root."""
        path, separator, test = nodeid.partition("::")
        return os.path.normpath(os.path.join(self.prefix, path)) + separator + test


def message_of(report: pytest.TestReport | pytest.CollectReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return str(crash.message) if crash else report.longreprtext[-1000:]
