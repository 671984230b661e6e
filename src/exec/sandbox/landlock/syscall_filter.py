"""The seccomp filter, for what Landlock does not cover on every kernel: sockets, signals and files' modes and times.

Without the network, a command can make only stream sockets, which reach nothing until `connect` or `bind`. Those two
calls, and the others in question, are passed to the supervisor, which can see their targets.

A filter is a list of BPF instructions. Each rule here is a piece of that list which either returns or falls through:

    when(SYSCALL_NUMBER, 42, give(ASK))    # if the call is number 42, ask the supervisor; if not, go on
"""

from __future__ import annotations

import ctypes
import errno
import struct

import kernel
from file_calls import FILE_CALLS
from system_calls import system_calls

FIRST_X32_CALL = 0x40000000

# Where the filter finds these words.
SYSCALL_NUMBER, ARCHITECTURE = 0, 4
ARGUMENT = [16 + 8 * index for index in range(6)]

LOAD, AND, JUMP_IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
ALLOW, ASK, FAIL_WITH = 0x7FFF0000, 0x7FC00000, 0x00050000
DENY, UNKNOWN_CALL = FAIL_WITH | errno.EACCES, FAIL_WITH | errno.ENOSYS
SET_MODE_FILTER, NEW_LISTENER = 1, 8

AF_UNIX, AF_INET, AF_INET6, AF_NETLINK = 1, 2, 10, 16
SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK = 1, 5, 0xF
IPPROTO_TCP, NETLINK_ROUTE = 6, 0
MSG_FASTOPEN = 0x20000000


def install(sockets: bool, signals: bool) -> int:
    """Guards these kinds of call, in this process and its children. Returns the descriptor on which they ask."""
    calls = system_calls()
    rules = [
        *when(SYSCALL_NUMBER, FIRST_X32_CALL, give(UNKNOWN_CALL), mask=FIRST_X32_CALL),
        # io_uring makes sockets without a system call, and a keyring holds the user's secrets.
        *when(SYSCALL_NUMBER, calls["io_uring_setup"], give(UNKNOWN_CALL)),
        *when(SYSCALL_NUMBER, calls["keyctl"], give(UNKNOWN_CALL)),
    ]
    for name in ("kill", "tkill", "tgkill") if signals else ():
        # A process that signals its own group stays inside.
        rules += when(SYSCALL_NUMBER, calls[name], [*when(ARGUMENT[0], 0, give(ALLOW)), *give(ASK)])
    for name in FILE_CALLS:
        if name in calls:
            rules += when(SYSCALL_NUMBER, calls[name], give(ASK))
    if sockets:
        rules += socket_rules(calls)
    program = b"".join([*when(ARCHITECTURE, calls["architecture"], [*rules, *give(ALLOW)]), *give(UNKNOWN_CALL)])
    buffer = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    return kernel.call("seccomp", calls["seccomp"], SET_MODE_FILTER, NEW_LISTENER, header)


def socket_rules(calls: dict[str, int]) -> list[bytes]:
    streams = when(ARGUMENT[1], SOCK_STREAM, give(ALLOW), mask=SOCK_TYPE_MASK)
    local = [*streams, *when(ARGUMENT[1], SOCK_SEQPACKET, give(ALLOW), mask=SOCK_TYPE_MASK)]
    tcp = [*when(ARGUMENT[2], 0, streams), *when(ARGUMENT[2], IPPROTO_TCP, streams)]
    kinds = [
        *when(ARGUMENT[0], AF_UNIX, local),
        *when(ARGUMENT[0], AF_INET, tcp),
        *when(ARGUMENT[0], AF_INET6, tcp),
        # This lists the machine's interfaces, without which Node's `os.networkInterfaces` throws.
        *when(ARGUMENT[0], AF_NETLINK, when(ARGUMENT[2], NETLINK_ROUTE, give(ALLOW))),
        *give(DENY),
    ]
    rules: list[bytes] = []
    for name in ("socket", "socketpair"):
        rules += when(SYSCALL_NUMBER, calls[name], kinds)
    for name in ("connect", "bind"):
        rules += when(SYSCALL_NUMBER, calls[name], give(ASK))
    # With this flag, sending connects too.
    for name, flags in (("sendto", 3), ("sendmsg", 2), ("sendmmsg", 3)):
        rules += when(SYSCALL_NUMBER, calls[name], when(ARGUMENT[flags], MSG_FASTOPEN, give(DENY), mask=MSG_FASTOPEN))
    return rules


def when(word: int, value: int, then: list[bytes], mask: int | None = None) -> list[bytes]:
    masking = [] if mask is None else [instruction(AND, mask)]
    return [instruction(LOAD, word), *masking, instruction(JUMP_IF_EQUAL, value, otherwise_skip=len(then)), *then]


def give(result: int) -> list[bytes]:
    return [instruction(RETURN, result)]


def instruction(code: int, value: int, otherwise_skip: int = 0) -> bytes:
    return struct.pack("HBBI", code, 0, otherwise_skip, value)
