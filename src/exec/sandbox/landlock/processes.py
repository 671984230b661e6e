"""What /proc tells of the command's processes, all of which descend from the supervisor."""

from __future__ import annotations

import os

import kernel

LISTENING = "0A"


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
    if target < -1:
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
