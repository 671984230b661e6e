"""Starts Aider for one trial after another. Aider's own interpreter runs this, as the sandbox's first process.

  launcher.py warm|cold SOCKET PORT   reads one JSON order a line, and answers each with the exit code
  launcher.py plain ARGS...           is one cold Aider

Meanwhile it relays PORT of 127.0.0.1 to the proxy's Unix socket, the only way out. It has one thread, to fork safely.
A warm trial is a fork of this process, in which Aider is loaded, and it writes what it learned to a pipe as it ends.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import traceback
from typing import NoReturn, TypedDict

import model_relay
import preload
import remembered
import repeatable_map


class Order(TypedDict):
    args: list[str]
    env: dict[str, str]
    cwd: str
    log: str
    # Whether to find out which modules the trial loaded.
    learn: bool


def serve(warm: bool, proxy: str, port: int) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    listener = socket.create_server(("127.0.0.1", port))
    if warm:
        preload.load_aider()
    print(json.dumps({"ready": True}), file=answers)
    for line in sys.stdin:
        lessons, trial_end = os.pipe()
        gc.freeze()
        pid = os.fork()
        if pid == 0:
            listener.close()
            answers.close()
            run_trial(json.loads(line), warm, trial_end)
        os.close(trial_end)
        written = relay(listener, proxy, lessons)
        print(json.dumps({"exit": end_trial(pid)}), file=answers)
        learn(written)


def learn(written: str) -> None:
    """Takes over what a trial loaded and worked out. One that was cold, or was cut short, wrote nothing of use."""
    try:
        lessons = json.loads(written)
    except ValueError:
        return
    remembered.keep(lessons["results"])
    if lessons["loaded"]:
        preload.load(lessons["loaded"])


def run_trial(order: Order, warm: bool, lessons: int) -> NoReturn:
    code: object = 1
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(order["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND), 1)
        os.dup2(1, 2)
        os.chdir(order["cwd"])
        os.environ.update(order["env"])
        if not warm:
            os.set_inheritable(lessons, True)
            os.execv(sys.executable, [sys.executable, __file__, "plain", *order["args"]])
        before = preload.loaded() if order["learn"] else None
        gc.set_threshold(200_000)
        gc.enable()
        code = run_aider(order["args"])
        with open(lessons, "w", closefd=False) as pipe:
            pipe.write(json.dumps({"results": remembered.added, "loaded": before and preload.loaded_since(before)}))
    except SystemExit as stop:
        code = stop.code
    except BaseException:
        traceback.print_exc()
    finally:
        with contextlib.suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(code if isinstance(code, int) else int(code is not None))


def run_aider(args: list[str]) -> int:
    sys.argv = ["aider", *args]
    if "PATCHBENCH_FENCE" in os.environ:
        sys.addaudithook(functools.partial(fence, os.environ["PATCHBENCH_FENCE"]))
    try:
        model_relay.install()
        repeatable_map.install()
        if "PATCHBENCH_REPAIR_HOOK" in os.environ:
            runpy.run_path(os.environ["PATCHBENCH_REPAIR_HOOK"])["install"]()
        return int(importlib.import_module("aider.main").main(args) or 0)
    except Exception:
        # Aider's own handler would offer to open a bug report in a browser.
        traceback.print_exc()
        return 1


def fence(folder: str, event: str, details: tuple[object, ...]) -> None:
    """Stands in for the sandbox where there is none: Aider writes only to its trial, and calls only the relay."""
    if event == "socket.getaddrinfo" and details[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"There is no network here to reach {details[0]!r}")
    writes = event == "open" and isinstance(details[2], int) and details[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
    if (writes or event in ("os.mkdir", "os.utime")) and isinstance(details[0], (str, os.PathLike)):
        path = os.path.realpath(details[0])
        if path != os.devnull and not (path + os.sep).startswith(folder + os.sep):
            raise OSError(30, "Read-only file system", path)


def relay(listener: socket.socket, proxy: str, lessons: int) -> str:
    """Passes bytes both ways until the trial closes its pipe, and returns what it wrote there."""
    peers: dict[socket.socket, socket.socket] = {}
    written = b""
    while True:
        watched: list[int | socket.socket] = [0, lessons, listener, *peers]
        ready = select.select(watched, [], [])[0]
        if 0 in ready:  # No order comes during a trial, so patchbench has gone.
            os.killpg(0, signal.SIGKILL)
            sys.exit()
        if listener in ready:
            client, server = listener.accept()[0], socket.socket(socket.AF_UNIX)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server.connect(proxy)
            peers.update({client: server, server: client})
        for source in [end for end in peers if end in ready]:
            if source in peers and not forward(source, peers[source]):
                peers.pop(peers[source]).close()
                peers.pop(source).close()
        if lessons in ready:
            chunk = os.read(lessons, 1 << 16)
            written += chunk
            if not chunk:
                os.close(lessons)
                for end in peers:
                    end.close()
                return written.decode()


def forward(source: socket.socket, target: socket.socket) -> bool:
    try:
        data = source.recv(1 << 18)
        target.sendall(data)
        return bool(data)
    except OSError:
        return False


def end_trial(pid: int) -> int:
    """Ends what the trial left running in the sandbox. Without one, that goes with this process's group."""
    status = os.waitpid(pid, 0)[1]
    if os.getpid() == 1:
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            os.kill(-1, signal.SIGKILL)
            while True:
                os.wait()
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    del sys.path[0]  # This file's folder.
    if sys.argv[1] == "plain":
        sys.exit(run_aider(sys.argv[2:]))
    serve(sys.argv[1] == "warm", sys.argv[2], int(sys.argv[3]))
