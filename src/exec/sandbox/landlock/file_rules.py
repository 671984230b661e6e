"""The Landlock rules: every access that the kernel can restrict is denied, but beneath the listed paths."""

from __future__ import annotations

import os
import struct

import kernel

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = 1
PATH_BENEATH = 1

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_DEVICES = 1 << 6 | 1 << 11
REFER, TRUNCATE, IOCTL_DEVICE, CONNECT_UNIX = 1 << 13, 1 << 14, 1 << 15, 1 << 16
FIRST_RIGHTS = REFER - 1
# The rights that later versions of Landlock added, by the first version that has each.
LATER_RIGHTS = {2: REFER, 3: TRUNCATE, 5: IOCTL_DEVICE, 9: CONNECT_UNIX}
# A rule for a single file may hold only these.
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEVICE | CONNECT_UNIX

SCOPES_FROM_VERSION = 6
SCOPE_ABSTRACT_SOCKETS, SCOPE_SIGNALS = 1, 2


def build(version: int, readable: list[str], writable: list[str], sockets: list[str], network: bool) -> int:
    """The file descriptor of a set of rules, not yet in force."""
    handled = FIRST_RIGHTS | sum(right for since, right in LATER_RIGHTS.items() if version >= since)
    if network:
        # Looking up a name can go through one of the system's Unix sockets.
        handled &= ~CONNECT_UNIX
    scopes = SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS if version >= SCOPES_FROM_VERSION else 0
    attributes = struct.pack("QQQ", handled, 0, scopes)
    ruleset = kernel.call("landlock_create_ruleset", CREATE_RULESET, attributes, len(attributes), 0)
    grants = [(readable, EXECUTE | READ_FILE | READ_DIR), (writable, ~MAKE_DEVICES), (sockets, CONNECT_UNIX)]
    for paths, rights in grants:
        for path in paths:
            allow(ruleset, path, rights & handled)
    return ruleset


def enforce(ruleset: int) -> None:
    kernel.call("landlock_restrict_self", RESTRICT_SELF, ruleset, 0)


def kernel_version() -> int:
    return kernel.call("the kernel offers no Landlock", CREATE_RULESET, None, 0, ASK_VERSION)


def allow(ruleset: int, path: str, rights: int) -> None:
    if not rights or not os.path.exists(path):
        return
    if not os.path.isdir(path):
        rights &= FILE_RIGHTS
    opened = os.open(path, os.O_PATH)
    kernel.call("landlock_add_rule", ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)
    os.close(opened)
