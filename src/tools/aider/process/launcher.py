"""Starts Aider for one trial after another. Aider's own interpreter runs this, as the sandbox's first process.

  launcher.py warm|cold SOCKET   reads one JSON order a line, and answers each with the exit code
  launcher.py plain ARGS...      is one cold Aider

Meanwhile it relays a port of 127.0.0.1 to the proxy's Unix socket, the only way out. It has one thread, to fork safely.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib.resources
import json
import os
import select
import signal
import socket
import sys
import traceback
from typing import NoReturn, TypedDict


class Order(TypedDict):
    args: list[str]
    env: dict[str, str]
    cwd: str
    log: str
    learn: bool


def serve(warm: bool, proxy: str) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    if warm:
        load_aider()
    listener = socket.create_server(("127.0.0.1", 0))
    print(json.dumps({"port": listener.getsockname()[1]}), file=answers)
    for line in sys.stdin:
        news, child_news = os.pipe()
        gc.freeze()
        pid = os.fork()
        if pid == 0:
            listener.close()
            answers.close()
            run_trial(json.loads(line), warm, child_news)
        os.close(child_news)
        loaded_late = relay(listener, proxy, news)
        print(json.dumps({"exit": end_trial(pid)}), file=answers)
        load(loaded_late.split())


def load_aider() -> None:
    gc.disable()
    # Aider parses the same metadata at every start, and compiles the same query for every file of its map. Both
    # results depend on their text alone, so these two libraries remember them. A fork gets a copy.
    json5, tree_sitter = importlib.import_module("json5"), importlib.import_module("tree_sitter")
    vars(json5)["loads"] = functools.cache(json5.loads)
    vars(tree_sitter)["Query"] = functools.cache(tree_sitter.Query)
    load(["networkx", "scipy.sparse", "openai.resources.chat"])
    importlib.import_module("aider.main")
    importlib.import_module("aider.llm").litellm.token_counter(model="unknown", text="Loads the tokenizer.")
    json5.loads(importlib.resources.files("aider.resources").joinpath("model-metadata.json").read_text())
    repomap = importlib.import_module("aider.repomap")
    for language in ("javascript", "typescript", "python"):
        with contextlib.suppress(Exception):
            repomap.Query(repomap.get_language(language), repomap.get_scm_fname(language).read_text())


def loaded() -> set[str]:
    """The modules that are imported, and the data models, as MODULE:CLASS, whose validators have been built."""
    names, models = set(sys.modules), [importlib.import_module("pydantic").BaseModel]
    for model in models:
        models.extend(model.__subclasses__())
        if vars(model).get("__pydantic_complete__"):
            names.add(f"{model.__module__}:{model.__qualname__}")
    return names


def load(names: list[str]) -> None:
    """What one trial had to load, the next finds loaded."""
    for name in sorted(names):
        module, _, model = name.partition(":")
        with contextlib.suppress(Exception):
            found = importlib.import_module(module)
            if model:
                getattr(found, model).model_rebuild(_parent_namespace_depth=0)


def run_trial(order: Order, warm: bool, news: int) -> NoReturn:
    code: object = 1
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(order["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND), 1)
        os.dup2(1, 2)
        os.chdir(order["cwd"])
        os.environ.update(order["env"])
        if not warm:
            os.set_inheritable(news, True)
            os.execv(sys.executable, [sys.executable, __file__, "plain", *order["args"]])
        before = loaded() if order["learn"] else None
        gc.set_threshold(200_000)
        gc.enable()
        code = run_aider(order["args"])
        if before is not None:
            os.write(news, " ".join(loaded() - before).encode())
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


def relay(listener: socket.socket, proxy: str, news: int) -> str:
    """Passes bytes both ways until the trial closes its pipe, and returns what it wrote there."""
    peers: dict[socket.socket, socket.socket] = {}
    written = b""
    while True:
        watched: list[int | socket.socket] = [0, news, listener, *peers]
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
        if news in ready:
            chunk = os.read(news, 1 << 16)
            written += chunk
            if not chunk:
                os.close(news)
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
    serve(sys.argv[1] == "warm", sys.argv[2])
