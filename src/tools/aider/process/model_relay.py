"""Takes Aider's calls to its model out of the sandbox, whatever the provider.

Aider calls `litellm.completion` as ever. Its arguments go to the proxy, which has the key and records the reply. The
response comes back in one of three protocols, and Aider's own litellm reads it, as it would read it from a server.
"""

from __future__ import annotations

import functools
import http.client
import importlib
import json
import os
import urllib.parse
from collections.abc import Callable
from typing import Any

TOO_LONG = 413
# litellm wants an address and a key. No request to it is ever sent.
NOWHERE = {"api_base": "http://127.0.0.1", "api_key": "none"}


def install() -> None:
    models = importlib.import_module("aider.models")
    completion = models.litellm.completion
    vars(importlib.import_module("litellm"))["completion"] = functools.partial(relay, completion)
    # What is known of a model was looked up outside, and is in the metadata file. Aider would look on the web, or
    # prefer litellm's entry only once litellm is loaded, so that a warm and a cold start would differ.
    models.Model.get_model_info = lambda _model, name: models.model_info_manager.local_model_metadata.get(name, {})
    answer_http_with(None)


def relay(completion: Callable[..., Any], **call: Any) -> Any:
    litellm = importlib.import_module("litellm")
    call.pop("timeout", None)
    address = urllib.parse.urlsplit(os.environ["PATCHBENCH_MODEL"])
    connection = http.client.HTTPConnection(address.netloc)
    connection.request("POST", address.path, json.dumps(call))
    response = connection.getresponse()
    body = response.read()
    connection.close()
    if response.status != 200:
        # Aider tries neither of these again.
        error = litellm.ContextWindowExceededError if response.status == TOO_LONG else litellm.BadRequestError
        raise error(message=body.decode(), model=call["model"], llm_provider="patchbench")

    prefix = response.headers["x-protocol"]
    if prefix == "ollama" and not call["model"].startswith("ollama/"):
        prefix = "ollama_chat"
    answer_http_with((response.headers["content-type"], body))
    messages = [{"role": "user", "content": "The reply is at hand."}]
    return completion(model=f"{prefix}/relayed", messages=messages, stream=call["stream"], max_retries=0, **NOWHERE)


def answer_http_with(reply: tuple[str, bytes] | None) -> None:
    """From now on, litellm's requests get this content type and body, and reach no network."""
    httpx = importlib.import_module("httpx")

    def handle_request(_transport: object, request: Any) -> Any:
        if request.url.path.endswith("/api/show"):
            return httpx.Response(200, json={"template": "", "model_info": {}})
        if reply is None or request.url.host != "127.0.0.1":
            raise httpx.ConnectError("There is no network here.", request=request)
        return httpx.Response(200, headers={"content-type": reply[0]}, content=reply[1])

    httpx.HTTPTransport.handle_request = handle_request
