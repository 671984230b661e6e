"""Times Aider's own failed match and its hint. Reads cases as JSON, and prints the least CPU milliseconds of each."""

import json
import sys
import time
from importlib import import_module

editblock = import_module("aider.coders.editblock_coder")
request = json.load(sys.stdin)
times = []
for case in request["cases"]:
    samples = []
    for _ in range(request["repeats"]):
        start = time.process_time()
        replaced = editblock.replace_most_similar_chunk(case["file"], case["search"], case["replace"])
        editblock.find_similar_lines(case["search"], case["file"])
        samples.append((time.process_time() - start) * 1000)
        if replaced:
            sys.exit(f"Aider matched the block of {case['name']}, which is meant to fail.")
    times.append(min(samples))
print(json.dumps(times))
