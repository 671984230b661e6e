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
from syscall_filter import AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, system_calls

RECEIVE, RESPOND = 0xC0502100, 0xC0182101
# Its id, the thread, flags, the call's number, the architecture, the instruction, and six arguments.
REQUEST = "QIIiIQ6Q"
CONTINUE = 1
AF_UNSPEC = 0
LONGEST_ADDRESS = 128
LISTENING = "0A"

IPV4_IN_IPV6 = bytes(10) + b"\xff\xff"
# Connecting to the address of all zeros also reaches this machine.
OWN_ADDRESSES = [bytes([127, 0, 0, 1]), bytes(4), bytes(15) + b"\x01", bytes(16)]


class Supervisor:
    def __init__(self, requests: int, ports: list[int], socket_folders: list[str]) -> None:
        """The command may serve `ports`, and connect to the Unix sockets in `socket_folders`."""
        self.requests = requests
        self.ports = ports
        self.socket_folders = tuple(os.path.realpath(folder) + "/" for folder in socket_folders)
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
        if call not in ("bind", "connect"):
            target = ctypes.c_int(arguments[0]).value
            return 0 if target != -1 and is_own_target(target) else errno.ESRCH
        address = read_memory(thread, arguments[1], min(arguments[2], LONGEST_ADDRESS))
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
        path = os.path.join(f"/proc/{thread}/cwd", os.fsdecode(name.partition(b"\0")[0]))
        return os.path.realpath(path).startswith(self.socket_folders)


def end_descendants() -> None:
    """Each orphan becomes this process's child, so there are none left once there is no child to wait for."""
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for pid in descendants():
                try:
                    kernel.kill_by_pidfd(pid)
                except OSError:
                    continue
            os.wait()
    except ChildProcessError:
        return


def descendants() -> list[int]:
    parents = {int(name): parent_of(int(name)) for name in os.listdir("/proc") if name.isdigit()}
    found = [os.getpid()]
    for ancestor in found:
        found.extend(pid for pid, parent in parents.items() if parent == ancestor)
    return found[1:]


def is_own_target(target: int) -> bool:
    """Whether a signal's target, a process or the negative of a group, belongs to the command."""
    if target < 0:
        return any(status_of(pid)[2:3] == [str(-target)] for pid in descendants())
    while target > 1:
        target = parent_of(target)
        if target == os.getpid():
            return True
    return False


def is_own_server(port: int) -> bool:
    """Whether the port has listeners, and all of them are the command's."""
    rows = [row for table in ("tcp", "tcp6") for row in network_table(table)]
    listeners = {row[9] for row in rows if row[3] == LISTENING and int(row[1].rpartition(":")[2], 16) == port}
    return bool(listeners) and listeners <= own_sockets()


def is_own_abstract_socket(name: bytes) -> bool:
    shown = os.fsdecode(name.replace(b"\0", b"@"))
    return not own_sockets().isdisjoint(row[6] for row in network_table("unix") if row[7:] == [shown])


def own_sockets() -> set[str]:
    """The inode numbers of the sockets that the command has open."""
    inodes = set()
    for pid in descendants():
        try:
            descriptors = os.listdir(f"/proc/{pid}/fd")
        except OSError:
            continue
        for descriptor in descriptors:
            try:
                target = os.readlink(f"/proc/{pid}/fd/{descriptor}")
            except OSError:
                continue
            if target.startswith("socket:["):
                inodes.add(target[len("socket:[") : -1])
    return inodes


def network_table(name: str) -> list[list[str]]:
    return [line.split() for line in read_text(f"/proc/net/{name}").splitlines()[1:]]


def parent_of(pid: int) -> int:
    status = status_of(pid)
    return int(status[1]) if status else 0


def status_of(pid: int) -> list[str]:
    """Its state, parent, group and more. Nothing for a process that has gone."""
    return read_text(f"/proc/{pid}/stat").rpartition(") ")[2].split()


def read_text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def read_memory(thread: int, address: int, size: int) -> bytes:
    memory = os.open(f"/proc/{thread}/mem", os.O_RDONLY)
    try:
        return os.pread(memory, size, address)
    finally:
        os.close(memory)
