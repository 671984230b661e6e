"""Tells patchbench the reply, the files and what Aider would make of them, and gets a repair or none."""

from __future__ import annotations

import contextlib
import http.client
import json
import signal
import threading
import urllib.parse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .files import Texts, may_write, named_in, read_texts, relative_path
from .insides import Coder
from .rehearsal import Rehearsal, rehearse


@dataclass
class Service:
    """Where patchbench answers, and how long a reply may wait for it."""

    url: str
    seconds: float
    prepare_url: str | None
    """Set where a person is waiting."""


@dataclass
class Request:
    """One request to the model."""

    task: str
    """What the user asked for, also in a retry."""
    shown: Texts
    """The editable files, as the model saw them."""
    tokens_before: int
    earlier: list[Texts] = field(default_factory=list)
    """The files as the earlier replies to this task found them."""
    in_progress: bool = True
    whole_reply: str | None = None
    added_files_message: str | None = None

    @staticmethod
    def of(coder: Coder, message: str, retried: Request | None) -> Request:
        task = retried.task if retried else message
        earlier = retried.earlier if retried else []
        return Request(task, read_texts(coder, coder.abs_fnames), coder.total_tokens_sent, earlier)


@dataclass
class Repair:
    before: Texts
    after: Texts
    line: str
    question: str | None
    shell_commands: list[str]


class TooSlow(BaseException):
    """No `Exception`, or Aider's code would catch it and take it for a failed edit."""


def find_repair(coder: Coder, request: Request, plain_apply: Callable[[Coder], Any], service: Service) -> Repair | None:
    """Whatever goes wrong here, the reply is left to Aider."""
    try:
        with time_limit(service.seconds):
            return ask(coder, request, plain_apply, service)
    except (TooSlow, TimeoutError):
        reason = f"it took over {service.seconds:g} s"
    except Exception as error:
        reason = str(error) or type(error).__name__
    coder.io.tool_warning(f"patchbench could not check this reply, so Aider takes it as it is: {reason}")
    return None


def ask(coder: Coder, request: Request, plain_apply: Callable[[Coder], Any], service: Service) -> Repair | None:
    reply = request.whole_reply or coder.partial_response_content
    unaided = Rehearsal("dropped") if request.added_files_message else rehearse(coder, plain_apply)
    paths = {*coder.abs_fnames, *coder.abs_read_only_fnames, *unaided.opened, *named_in(coder, reply)}
    files = read_texts(coder, paths)
    # What looks like a near miss may be a line that the user has changed while the model wrote.
    if any(files.get(path) != text for path, text in request.shown.items()):
        return None
    question = {
        "reply": reply,
        "format": str(coder.edit_format),
        "task": request.task,
        "files": files,
        "editable": list(request.shown),
        "readOnly": sorted(relative_path(coder, path) for path in coder.abs_read_only_fnames),
        "earlier": list(request.earlier),
        "unaided": {"outcome": unaided.outcome, "changes": unaided.changes},
        "tokens": coder.total_tokens_sent - request.tokens_before,
    }
    request.earlier.append(files)
    answer = post(service.url, question, service.seconds)
    if "error" in answer:
        raise RuntimeError(answer["error"])
    if "files" not in answer:
        return None
    if not all(may_write(coder, path, files.get(path), text) for path, text in answer["files"].items()):
        return None
    return Repair(files, answer["files"], answer["line"], answer.get("question"), unaided.shell_commands)


def send_files_ahead(files: Texts, service: Service) -> None:
    """Lets patchbench parse the chat's files while the model writes. Nothing waits for it, or depends on it."""

    def send(url: str) -> None:
        with contextlib.suppress(Exception):
            post(url, files, service.seconds)

    if service.prepare_url:
        threading.Thread(target=send, args=(service.prepare_url,), daemon=True).start()


def post(url: str, question: object, seconds: float) -> Any:
    # Unlike urllib, this client ignores the user's HTTP proxy.
    address = urllib.parse.urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=seconds)) as connection:
        connection.request("POST", address.path, json.dumps(question).encode())
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(response.read().decode())
        return json.load(response)


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    # Only the main thread takes signals. In Aider's browser mode the connection's own timeout is the limit.
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise TooSlow

    handler = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
