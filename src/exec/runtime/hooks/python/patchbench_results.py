"""Writes TAP to a file, test by test, where what the code under test prints cannot garble it."""

from __future__ import annotations

import json
import os
import re

LONGEST_MESSAGE = 2000


def claim_results() -> bool:
    """Whether this runner is to report. Only the outermost is: one that a test starts is part of that test."""
    if "PATCHBENCH_RESULTS" not in os.environ or "PATCHBENCH_CLAIMED" in os.environ:
        return False
    os.environ["PATCHBENCH_CLAIMED"] = "1"
    return True


class Results:
    def __init__(self) -> None:
        # Opened now, before a test can change the folder or replace `open`.
        path = os.environ.get("PATCHBENCH_RESULTS", ".patchbench.tap")
        self.file = open(path, "a", encoding="utf-8", errors="replace", buffering=1)  # noqa: SIM115
        self.count = 0
        self.first_serial = int.from_bytes(os.urandom(5), "big")

    def passed(self, name: str) -> None:
        # The space after a name keeps a final brace from opening a block of subtests.
        self.write("passed", f"ok - {escaped(name)} \n")

    def skipped(self, name: str) -> None:
        self.write("skipped", f"ok - {escaped(name)} # SKIP\n")

    def failed(self, name: str, message: str) -> None:
        details = json.dumps({"message": message[:LONGEST_MESSAGE]})
        self.write("failed", f"not ok - {escaped(name)} \n  ---\n  {details}\n  ...\n")

    def write(self, kind: str, lines: str) -> None:
        """Writes a record under its seal, which reports/sealed.ts checks."""
        self.count += 1
        serial = self.first_serial + self.count
        seal = 0
        for letter in f"{kind} {serial}":
            seal = (seal * 8191 + ord(letter)) % 999_999_937
        self.file.write(f"# {serial} {seal}\n{lines}")

    def finish(self) -> None:
        self.write("plan", f"1..{self.count}\n")
        self.file.close()


def escaped(name: str) -> str:
    return re.sub(r"[\r\n]+", " ", re.sub(r"[\\#]", r"\\\g<0>", name))
