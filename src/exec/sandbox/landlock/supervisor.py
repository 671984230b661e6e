"""Decides on the calls that the filter passes on. The command may reach itself, and nothing else.

So a test can start a server on a free port and connect to it, as it can in a network namespace, while a server of the
user's on the same loopback is out of reach. A fixed port is refused: two runs at once would fight over it, and the
loser's failure would be blamed on the model.
"""

from __future__ import annotations

import ctypes
import errno
import os
import struct

import kernel
from file_calls import FILE_CALLS, resolve, target_of
from processes import is_own_abstract_socket, is_own_server, is_own_target, read_memory
from syscall_filter import AF_INET, AF_INET6, AF_NETLINK, AF_UNIX
from system_calls import system_calls

RECEIVE, RESPOND = 0xC0502100, 0xC0182101
# Its id, the thread, flags, the call's number, the architecture, the instruction, and six arguments.
REQUEST = "QIIiIQ6Q"
CONTINUE = 1
AF_UNSPEC = 0
LONGEST_ADDRESS = 128

IPV4_IN_IPV6 = bytes(10) + b"\xff\xff"
# Connecting to the address of all zeros also reaches this machine.
OWN_ADDRESSES = [bytes([127, 0, 0, 1]), bytes(4), bytes(15) + b"\x01", bytes(16)]


class Supervisor:
    def __init__(self, requests: int, ports: list[int], writable: list[str], sockets: list[str]) -> None:
        """The command may serve `ports`, change what is in `writable`, and use the Unix sockets there and in `sockets`."""
        self.requests = requests
        self.ports = ports
        self.writable = real_folders(writable)
        self.socket_folders = self.writable + real_folders(sockets)
        self.names = {number: name for name, number in system_calls().items()}

    def answer(self) -> None:
        request = ctypes.create_string_buffer(struct.calcsize(REQUEST))
        # This fails if the thread has ended meanwhile, and so does the response.
        if kernel.libc.ioctl(self.requests, ctypes.c_ulong(RECEIVE), request) < 0:
            return
        request_id, thread, _, number, _, _, *arguments = struct.unpack(REQUEST, request.raw)
        try:
            refusal = self.refusal(self.names[number], thread, arguments)
        except (OSError, OverflowError, ValueError):
            refusal = errno.EACCES
        response = struct.pack("QqiI", request_id, 0, -refusal, 0 if refusal else CONTINUE)
        kernel.libc.ioctl(self.requests, ctypes.c_ulong(RESPOND), response)

    def refusal(self, call: str, thread: int, arguments: list[int]) -> int:
        """The error with which the call is to fail, or 0 to let it through."""
        if call in FILE_CALLS:
            path = target_of(call, thread, arguments)
            return errno.EACCES if os.path.lexists(path) and not f"{path}/".startswith(self.writable) else 0
        if call in ("bind", "connect"):
            address = read_memory(thread, arguments[1], min(arguments[2], LONGEST_ADDRESS))
            return self.socket_refusal(call, thread, address)
        return 0 if is_own_target(ctypes.c_int(arguments[0]).value) else errno.ESRCH

    def socket_refusal(self, call: str, thread: int, address: bytes) -> int:
        family = int.from_bytes(address[:2], "little")
        if family in (AF_INET, AF_INET6):
            port = int.from_bytes(address[2:4], "big")
            if call == "bind":
                return 0 if port in (0, *self.ports) else errno.EACCES
            host = address[4:8] if family == AF_INET else address[8:24]
            if host.startswith(IPV4_IN_IPV6):
                host = host[len(IPV4_IN_IPV6) :]
            if host not in OWN_ADDRESSES:
                return errno.ENETUNREACH
            return 0 if port in self.ports or is_own_server(port) else errno.ECONNREFUSED
        if family == AF_UNIX:
            # Landlock decides where a socket's file can be made.
            return 0 if call == "bind" or self.is_own_socket(thread, address[2:]) else errno.ECONNREFUSED
        return 0 if family == AF_NETLINK or (family == AF_UNSPEC and call == "connect") else errno.EACCES

    def is_own_socket(self, thread: int, name: bytes) -> bool:
        if name.startswith(b"\0"):
            return is_own_abstract_socket(name)
        return resolve(thread, os.fsdecode(name.partition(b"\0")[0])).startswith(self.socket_folders)


def real_folders(paths: list[str]) -> tuple[str, ...]:
    return tuple(f"{os.path.realpath(path)}/" for path in paths if os.path.isdir(path))
