"""The system calls for which Python has no function."""

from __future__ import annotations

import ctypes
import os
import struct

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

# These have one number on every architecture.
PIDFD_SEND_SIGNAL = 424
PIDFD_OPEN = 434
CAPABILITY_VERSION_3 = 0x20080522

libc = ctypes.CDLL(None, use_errno=True)


def call(what: str, number: int, *arguments: int | bytes | ctypes.Array[ctypes.c_char] | None) -> int:
    """Makes a system call, and raises OSError if it fails."""
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in (number, *arguments)]
    return checked(what, libc.syscall(*words))


def prctl(option: int, value: int) -> None:
    checked("prctl", libc.prctl(option, *(ctypes.c_ulong(word) for word in (value, 0, 0, 0))))


def drop_capabilities() -> None:
    """Leaves root with the rights of an ordinary user."""
    checked("capset", libc.capset(struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24)))


def restore_signal(signal: int) -> None:
    libc.signal(signal, None)


def pidfd_open(pid: int) -> int:
    return call("pidfd_open", PIDFD_OPEN, pid, 0)


def kill_by_pidfd(pid: int) -> None:
    """A SIGKILL that the filter does not hold up."""
    process = pidfd_open(pid)
    try:
        call("pidfd_send_signal", PIDFD_SEND_SIGNAL, process, 9, None, 0)
    finally:
        os.close(process)


def checked(what: str, result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")
    return result
