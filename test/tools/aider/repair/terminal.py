"""Runs a command in a pseudo-terminal. Standard input is typed into it, and what it shows goes to standard output."""

import os
import pty
import sys

sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))
