"""Steps in between a finished reply and Aider's applying it.

`apply_updates` is the hook. It asks for a repair, and has Aider apply either that or the reply as it is.
The other three wrappers only keep what Aider would have thrown away by then.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from .apply import apply_repair
from .ask import Request, Service, find_repair, send_files_ahead
from .insides import Coder, edits_files, unexpected_insides

SendMessage = Callable[[Coder, str], Iterator[str]]


def install() -> None:
    problem = unexpected_insides()
    if problem:
        print(f"error: {problem}", file=sys.stderr)
        sys.exit(2)
    # The commands that Aider runs have no use for these.
    service = Service(
        os.environ.pop("PATCHBENCH_REPAIR"),
        float(os.environ.pop("PATCHBENCH_REPAIR_SECONDS")),
        os.environ.pop("PATCHBENCH_REPAIR_PREPARE", None),
    )
    os.environ.pop("PATCHBENCH_REPAIR_HOOK", None)

    base = importlib.import_module("aider.coders.base_coder").Coder
    plain_apply = base.apply_updates

    def apply_updates(coder: Coder) -> set[str]:
        if not edits_files(type(coder)):
            return set(plain_apply(coder))
        # With --apply the reply comes from a file, and nothing was sent.
        request = request_in_progress(coder) or Request.of(coder, "", None)
        repair = find_repair(coder, request, plain_apply, service)
        edited = apply_repair(coder, repair, plain_apply) if repair else None
        if edited is not None:
            return edited
        if request.added_files_message:
            pass_on_added_files(coder, request)
            return set()
        return set(plain_apply(coder))

    base.apply_updates = apply_updates
    base.send_message = noting_the_request(base.send_message, service)
    base.remove_reasoning_content = keeping_the_whole_reply(base.remove_reasoning_content)
    base.check_for_file_mentions = putting_off_the_drop(base.check_for_file_mentions)


def request_in_progress(coder: Coder) -> Request | None:
    request: Request | None = getattr(coder, "patchbench_request", None)
    return request if request and request.in_progress else None


def noting_the_request(send_message: SendMessage, service: Service) -> SendMessage:
    def wrapper(coder: Coder, message: str) -> Iterator[str]:
        if not edits_files(type(coder)):
            yield from send_message(coder, message)
            return
        retried = getattr(coder, "patchbench_request", None) if coder.num_reflections else None
        request = coder.patchbench_request = Request.of(coder, message, retried)
        send_files_ahead(request.shown, service)
        try:
            yield from send_message(coder, message)
        finally:
            request.in_progress = False
        pass_on_added_files(coder, request)

    return wrapper


def keeping_the_whole_reply(remove_reasoning: Callable[[Coder], None]) -> Callable[[Coder], None]:
    """Aider cuts at <think> tags even inside an edit. The reader tells those from reasoning, so it gets all."""

    def wrapper(coder: Coder) -> None:
        request = request_in_progress(coder)
        if request and coder.reasoning_tag_name == "think":
            # Reasoning that came in a field of its own stands in front, opened by a tag of Aider's.
            own_tag = importlib.import_module("aider.reasoning_tags").REASONING_TAG
            request.whole_reply = coder.partial_response_content.replace(f"<{own_tag}>", "<think>", 1)
        remove_reasoning(coder)

    return wrapper


def putting_off_the_drop(check_mentions: Callable[[Coder, str], Any]) -> Callable[[Coder, str], Any]:
    """Where a reply names a file and the user adds it, Aider drops the reply's edits. That waits for the hook."""

    def wrapper(coder: Coder, text: str) -> Any:
        message = check_mentions(coder, text)
        request = request_in_progress(coder)
        if not request:
            return message
        request.added_files_message = message
        return None

    return wrapper


def pass_on_added_files(coder: Coder, request: Request) -> None:
    """The model is told of the added files whether or not its edits landed, since it may have more to do in them."""
    if request.added_files_message:
        coder.reflected_message = "\n\n".join(filter(None, [coder.reflected_message, request.added_files_message]))
        request.added_files_message = None
