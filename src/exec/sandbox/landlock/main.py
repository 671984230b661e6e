"""Runs a command under Landlock and seccomp, with no namespace and no privilege.

  main.py parent=PID [read=PATH]... [write=PATH]... [network=open] [port=N] [sockets=FOLDER] [version=N] -- COMMAND...

Three processes take part:

  this one          patchbench's child. It waits, and exits as the command did. Killing it ends the others.
  the supervisor    answers the command's requests, as to connect or to signal, and ends all that the command started.
  the command       can reach only the listed paths (file_rules.py) and few kinds of socket (syscall_filter.py).

`version` uses no more of Landlock than that version has, so that one kernel can test what older ones get.
It starts for every test run, so it imports little.
"""

from __future__ import annotations

import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

import select

import file_rules
import kernel
import syscall_filter
from processes import end_descendants
from supervisor import Supervisor

RULES = ("parent", "read", "write", "network", "port", "sockets", "version")
SIGKILL = 9
SIGPIPE = 13
SIGXFSZ = 25


def main(arguments: list[str]) -> int:
    split = arguments.index("--")
    rules: dict[str, list[str]] = {name: [] for name in RULES}
    for argument in arguments[:split]:
        name, _, value = argument.partition("=")
        rules[name].append(value)

    kernel.prctl(kernel.PR_SET_PDEATHSIG, SIGKILL)
    if os.getppid() != int(rules["parent"][0]):
        return 1
    # Nothing is written to this pipe. It closes when this process ends, however that happens.
    lifeline, held_open = os.pipe()
    supervisor = os.fork()
    if supervisor == 0:
        os.close(held_open)
        return supervise(rules, arguments[split + 1 :], lifeline)
    return exit_code(os.waitpid(supervisor, 0)[1])


def supervise(rules: dict[str, list[str]], command: list[str], lifeline: int) -> int:
    # Outside patchbench's process group it survives a kill of that group, and can clear up afterwards.
    os.setsid()
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
    kernel.drop_capabilities()
    version = min([file_rules.kernel_version(), *map(int, rules["version"])])
    network = bool(rules["network"])
    ruleset = file_rules.build(version, rules["read"], rules["write"], rules["sockets"], network)
    # The filter covers this process too, which therefore makes none of the calls that it is asked about.
    requests = syscall_filter.install(sockets=not network, signals=version < file_rules.SCOPES_FROM_VERSION)
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        file_rules.enforce(ruleset)
        # Python ignores these, and the command would inherit that.
        for signal in (SIGPIPE, SIGXFSZ):
            kernel.restore_signal(signal)
        os.execv(command[0], command)
    try:
        supervisor = Supervisor(requests, [int(port) for port in rules["port"]], rules["write"], rules["sockets"])
        ended = kernel.pidfd_open(child)
        while True:
            ready = select.select([requests, ended, lifeline], [], [], 0.1)[0]
            if lifeline in ready:
                return 128 + SIGKILL
            if requests in ready:
                supervisor.answer()
            # Orphans become this process's children. Left unreaped, they would look alive to the command.
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == child:
                return exit_code(status)
    finally:
        end_descendants()


def exit_code(status: int) -> int:
    """As a shell reports it."""
    return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


if __name__ == "__main__":
    try:
        os._exit(main(sys.argv[1:]))
    except OSError as error:
        print(f"landlock: {error}", file=sys.stderr, flush=True)
        os._exit(1)
