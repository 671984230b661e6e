"""Gives replies to Aider's own code, without the repair and with it. No model is asked.

The arguments are Aider's. Standard input is a JSON list of cases, and the last line of output a list of results.
"""

import importlib
import json
import os
import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def main() -> None:
    cases = json.load(sys.stdin)
    started = importlib.import_module("aider.main").main(sys.argv[1:], return_coder=True)
    coder_class = importlib.import_module("aider.coders").Coder
    plain = coder_class.apply_updates
    runpy.run_path(os.environ["PATCHBENCH_REPAIR_HOOK"])["install"]()
    results = [
        {"plain": run(case, started, plain), "repairing": run(case, started, coder_class.apply_updates)}
        for case in cases
    ]
    print(json.dumps(results))


def run(case: dict[str, Any], started: Any, apply: Callable[[Any], object]) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in case["files"].items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        said: list[str] = []
        started.io.tool_output = started.io.tool_warning = started.io.tool_error = lambda *words, **_: said.extend(words)
        files = [root / path for path in case["files"]]
        coder = started.create(started.main_model, case["format"], started.io, fnames=files, use_git=False)
        coder.root = str(root)
        coder.init_before_message()
        coder.choose_fence()
        coder.multi_response_content = ""
        coder.partial_response_content = case["reply"]
        start = time.perf_counter()
        apply(coder)
        ms = (time.perf_counter() - start) * 1000
        after = {str(path.relative_to(root)): path.read_bytes().decode() for path in root.rglob("*") if path.is_file()}
    return {
        "changes": {path: text for path, text in after.items() if text != case["files"].get(path)},
        "rejected": coder.reflected_message is not None,
        "said": [line for line in said if line.startswith("patchbench ")],
        "ms": ms,
    }


if __name__ == "__main__":
    main()
