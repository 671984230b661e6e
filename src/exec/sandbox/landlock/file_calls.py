"""The calls that change a file without opening it for writing: its mode, owner, times, attributes or length.

Landlock lets them through, so the supervisor is asked. This finds out which file one of them is aimed at.
"""

from __future__ import annotations

import ctypes
import os

from processes import read_memory

# By where a call has its file: in a path, in a path whose last link is not followed, in a descriptor, or in a folder's
# descriptor and then a path. For the last kind, the number says which argument has flags.
BY_PATH = ["truncate", "chmod", "chown", "utime", "utimes", "setxattr", "removexattr"]
BY_LINK = ["lchown", "lsetxattr", "lremovexattr"]
BY_DESCRIPTOR = ["fchmod", "fchown", "fsetxattr", "fremovexattr"]
BY_FOLDER = {
    "fchmodat": None,
    "futimesat": None,
    "fchmodat2": 3,
    "utimensat": 3,
    "fchownat": 4,
    "setxattrat": 2,
    "removexattrat": 2,
}
FILE_CALLS = [*BY_PATH, *BY_LINK, *BY_DESCRIPTOR, *BY_FOLDER]

AT_FDCWD = -100
AT_SYMLINK_NOFOLLOW = 0x100
LONGEST_PATH = 4096


def target_of(call: str, thread: int, arguments: list[int]) -> str:
    """The real path of the file that the call would change."""
    first = ctypes.c_int(arguments[0]).value
    if call in BY_DESCRIPTOR:
        return resolve(thread, "", first)
    if call not in BY_FOLDER:
        return resolve(thread, read_path(thread, arguments[0]), follow=call in BY_PATH)
    flags = BY_FOLDER[call]
    follow = flags is None or not arguments[flags] & AT_SYMLINK_NOFOLLOW
    return resolve(thread, read_path(thread, arguments[1]), first, follow)


def resolve(thread: int, path: str, folder: int = AT_FDCWD, follow: bool = True) -> str:
    """The real path that this one has for the thread."""
    start = f"/proc/{thread}/cwd" if folder == AT_FDCWD else f"/proc/{thread}/fd/{folder}"
    for own in ("/proc/self/", "/proc/thread-self/"):
        if path.startswith(own):
            path = f"/proc/{thread}/{path[len(own) :]}"
    parent, name = os.path.split(os.path.join(start, path))
    if follow or name in ("", ".", ".."):
        return os.path.realpath(os.path.join(parent, name))
    return os.path.join(os.path.realpath(parent), name)


def read_path(thread: int, address: int) -> str:
    return os.fsdecode(read_memory(thread, address, LONGEST_PATH).partition(b"\0")[0]) if address else ""
