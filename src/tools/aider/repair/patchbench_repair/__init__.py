"""The part of patchbench's repair that runs inside Aider. `hook.py` is the place to start reading."""
