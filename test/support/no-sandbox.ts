import { packagePath } from "../../src/base/package.js";

/** Starts a command whose processes alone cannot make a user namespace, as on Ubuntu 24.04 or in Docker. */
export const NO_NAMESPACES = [
  "bwrap",
  "--dev-bind",
  "/",
  "/",
  "--unshare-user",
  "--disable-userns",
  "--die-with-parent",
];

/** Starts a command to whose processes alone the kernel seems to have no Landlock. */
const NO_LANDLOCK = [
  "python3",
  "-B",
  "-c",
  `import ctypes, os, struct, sys
sys.path.insert(0, ${JSON.stringify(packagePath("src/exec/sandbox/landlock"))})
import file_rules, kernel
from syscall_filter import *
program = b"".join([*when(SYSCALL_NUMBER, file_rules.CREATE_RULESET, give(UNKNOWN_CALL)), *give(ALLOW)])
buffer = ctypes.create_string_buffer(program)
kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
kernel.call("seccomp", system_calls()["seccomp"], SET_MODE_FILTER, 0, struct.pack("HP", len(program) // 8, ctypes.addressof(buffer)))
os.execv(sys.argv[1], sys.argv[1:])`,
];

export const NO_SANDBOX = [...NO_NAMESPACES, ...NO_LANDLOCK];
