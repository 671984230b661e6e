"""The numbers of the system calls that the filter names, on this machine."""

from __future__ import annotations

import os

# Each pair is for x86-64 and for ARM64, which lacks the older calls. `architecture` is seccomp's number for the two.
NUMBERS: dict[str, tuple[int, int | None]] = {
    "architecture": (0xC000003E, 0xC00000B7),
    "seccomp": (317, 277),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "bind": (49, 200),
    "connect": (42, 203),
    "sendto": (44, 206),
    "sendmsg": (46, 211),
    "sendmmsg": (307, 269),
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "lchown": (94, None),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
}
MACHINES = ["x86_64", "aarch64"]


def system_calls() -> dict[str, int]:
    machine = os.uname().machine
    if machine not in MACHINES:
        raise OSError(f"there is no seccomp filter for {machine}")
    numbers = {name: pair[MACHINES.index(machine)] for name, pair in NUMBERS.items()}
    return {name: number for name, number in numbers.items() if number is not None}
