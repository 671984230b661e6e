#!/usr/bin/env python3
"""Serves a recorded reply to Aider, in a temporary repository, and shows what Aider did with it.

  python3 reproduce.py [AIDER]      AIDER is the command to try; by default, `aider`

Exits 0 if Aider wrote the recorded bytes, 1 if it wrote others, and 2 if it did not ask for the reply.
"""

from __future__ import annotations

import difflib
import json
import os
import re
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import TypedDict

HERE = Path(__file__).resolve().parent


class Response(TypedDict):
    status: int
    contentType: str
    body: str


class Reproduction(TypedDict):
    args: list[str]
    env: dict[str, str]
    settings: dict[str, str]
    readOnly: list[str]
    otherFiles: list[str]
    responses: list[Response]
    refusal: Response


def main(command: str = "aider") -> int:
    if command.startswith("-"):
        print(__doc__)
        return 0
    aider = shutil.which(command)
    if not aider or not shutil.which("git"):
        print(f"{'git' if aider else command} was not found.\n\n{__doc__}", file=sys.stderr)
        return 2
    case: Reproduction = json.loads((HERE / "reproduction.json").read_bytes())
    waiting = list(case["responses"])
    server = serve(case, waiting)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        env = environment(case, work, f"http://127.0.0.1:{server.server_port}")
        repo = prepare(case, work, env)
        before = files_in(repo)
        argv = [*interpreter_of(aider), os.path.abspath(aider), *case["args"]]
        output = subprocess.run(argv, cwd=repo, env=env, stdin=subprocess.DEVNULL, capture_output=True)
        after = files_in(repo)
    show((output.stdout + output.stderr).decode(errors="replace"))
    if len(waiting) == len(case["responses"]):
        show("Aider did not ask for the reply.")
        return 2
    show("== What Aider wrote ==\n" + (diff(before, after) or "Nothing.\n"))
    if (HERE / "meant").is_dir():
        lost = diff(after, before | files_in(HERE / "meant"))
        show("== From that to what the reply meant ==\n" + (lost or "No difference.\n"))
    same = after == before | files_in(HERE / "written")
    show("Reproduced: these are the recorded bytes." if same else "Not reproduced: the recorded bytes are others.")
    return 0 if same else 1


def serve(case: Reproduction, waiting: list[Response]) -> HTTPServer:
    """Answers with the waiting responses, then with a refusal, at which Aider stops."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.path.endswith("/api/show"):
                model: dict[str, object] = {"template": "", "model_info": {}}
                response = Response(status=200, contentType="application/json", body=json.dumps(model))
            else:
                response = waiting.pop(0) if waiting else case["refusal"]
            body = response["body"].encode()
            self.send_response(response["status"])
            self.send_header("Content-Type", response["contentType"])
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def environment(case: Reproduction, work: Path, address: str) -> dict[str, str]:
    """Aider reads keys and settings from the environment and from HOME, so it gets neither of yours."""
    return {
        **{name: value.replace("{address}", address) for name, value in case["env"].items()},
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(work / "home"),
        "TMPDIR": str(work / "home"),
        "PYTHONPATH": str(work / "site"),
        "PYTHONUSERBASE": site.getuserbase(),
        "COLUMNS": "120",
    }


def prepare(case: Reproduction, work: Path, env: dict[str, str]) -> Path:
    repo = work / "repo"
    for name in ("home", "site", "repo"):
        (work / name).mkdir()
    shutil.copyfile(__file__, work / "site" / "sitecustomize.py")
    for name, text in case["settings"].items():
        inside(work, name).write_bytes(text.encode())
    if (HERE / "files").is_dir():
        shutil.copytree(HERE / "files", repo, symlinks=True, dirs_exist_ok=True)
    for name in case["otherFiles"]:
        inside(repo, name).parent.mkdir(parents=True, exist_ok=True)
        inside(repo, name).touch()

    def git(*args: str) -> None:
        subprocess.run(["git", "--literal-pathspecs", *args], cwd=repo, env=env, check=True, capture_output=True)

    git("init")
    git("config", "user.name", "reproduce")
    git("config", "user.email", "reproduce@localhost")
    git("add", "--all", "--force")
    # Aider edits a file that is merely passed with --read, but not one that git ignores.
    (repo / ".git/info").mkdir(exist_ok=True)
    with open(repo / ".git/info/exclude", "w", encoding="utf-8") as exclude:
        for name in case["readOnly"]:
            git("rm", "--cached", "--ignore-unmatch", "--", name)
            print("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name), file=exclude)
    git("commit", "--allow-empty", "--message", "Start")
    return repo


def inside(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        raise ValueError(f"The path {name!r} leaves its folder.")
    return path


def interpreter_of(command: str) -> list[str]:
    """Some installers start Python with -E, which would skip the fence below."""
    with open(command, "rb") as script:
        named = re.fullmatch(rb"#!(/\S*python[\d.]*) -\w+\n", script.readline(1024))
    return [os.fsdecode(named[1])] if named else []


def files_in(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not path.is_symlink() and not re.search(r"(^|/)(\.git/|\.aider)", name)
    }


def diff(old: dict[str, bytes], new: dict[str, bytes]) -> str:
    def lines(content: bytes) -> list[str]:
        return [line.decode(errors="replace") + "\n" for line in content.splitlines()]

    return "".join(
        "".join(difflib.unified_diff(lines(old.get(name, b"")), lines(new.get(name, b"")), f"a/{name}", f"b/{name}"))
        or f"{name}: {'only the line ends differ' if name in old and name in new else 'an empty file'}\n"
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    )


def show(text: str) -> None:
    """Control characters in a reply are shown, not obeyed."""
    plain = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", text)
    sys.stdout.buffer.write(plain.encode(errors="replace") + b"\n")


def fence(event: str, details: tuple[object, ...]) -> None:
    """A reply can name any path, and Aider would create it. This keeps Aider in the temporary folder, and offline."""
    if event == "socket.getaddrinfo" and details[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"There is no network here to reach {details[0]!r}")
    opens = event == "open" and isinstance(details[2], int) and details[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
    if (opens or event in ("os.mkdir", "os.utime")) and isinstance(details[0], (str, os.PathLike)):
        path = Path(os.path.realpath(details[0]))
        # What is written to git's settings or to Python's path would be run.
        runnable = path.is_relative_to(HERE) or path.is_relative_to(HERE.parent / "repo" / ".git")
        if str(path) != os.devnull and (runnable or not path.is_relative_to(HERE.parent)):
            raise OSError(30, "Read-only file system", str(path))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
# Aider's Python loads a copy of this file under that name, before anything else.
if __name__ == "sitecustomize":
    sys.addaudithook(fence)
