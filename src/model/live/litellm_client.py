"""Lets patchbench speak to every provider that Aider can. Aider's own interpreter runs this, outside the sandbox.

It reads one JSON task a line, and answers each with one line. It never sends a prompt: patchbench does, so that it can
record the response. Both `prepare` and `parse` run Aider's `Model.send_completion`, with the HTTP transport replaced.

  describe   what Aider and litellm know of a model's name
  prepare    stops at the HTTP request that carries the prompt, and returns it
  parse      answers that request with a given response, and returns the reply that litellm reads from it
"""

from __future__ import annotations

import base64
import contextlib
import copy
import functools
import gc
import importlib
import importlib.resources
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

ANSWERS = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)
del sys.path[0]  # This file's folder.

gc.disable()
models = importlib.import_module("aider.models")
models.litellm._load_litellm()
litellm = importlib.import_module("litellm")
httpx = importlib.import_module("httpx")
gc.freeze()
gc.enable()

BUILT_IN_SETTINGS = {entry.name: entry for entry in reversed(models.MODEL_SETTINGS)}
SHARED_SETTINGS = "aider/extra_params"
PROMPT_FIELDS = {"messages", "contents", "input", "inputs", "prompt", "message", "instances"}
# These steer litellm itself, not the model. A call comes from the sandbox or from a stored run, so it may not set them.
LITELLM_ARGUMENTS = set(importlib.import_module("litellm.types.utils").all_litellm_params) - {"allowed_openai_params"}
# A run gives these to all its models, so a provider that lacks one goes without it.
SET_BY_PATCHBENCH = {"temperature", "seed", "max_tokens", "stream_options"}
PACKAGES = {"botocore": "boto3", "google": "google-cloud-aiplatform", "vertexai": "google-cloud-aiplatform"}


class Prepared(BaseException):
    """Carries the request out through litellm, which catches every ordinary exception."""


class Transport:
    """Stands in for httpx's transport. It answers the request that carries the prompt, or else stops at it."""

    response: Any = None
    send_for_real = httpx.HTTPTransport.handle_request

    @staticmethod
    def handle_request(transport: Any, request: Any) -> Any:
        if request.url.path.endswith("/api/show"):
            # patchbench asks Ollama itself, at the address that this model has.
            return httpx.Response(200, json={"template": "", "model_info": {}})
        if not carries_prompt(request):
            # Some providers first trade the key for a token.
            return Transport.send_for_real(transport, request)
        if Transport.response is None:
            raise Prepared(request)
        return Transport.response


def main() -> None:
    httpx.HTTPTransport.handle_request = Transport.handle_request
    use_bundled_model_list()
    tasks = {"describe": describe, "prepare": prepare, "parse": parse}
    for line in sys.stdin:
        task = json.loads(line)
        Transport.response = None
        try:
            answer: Json = {"result": tasks[task["task"]](task)}
        except (Exception, SystemExit) as error:
            answer = {"error": str(error).split("\nTraceback")[0], "package": missing_package(error)}
        print(json.dumps(answer), file=ANSWERS)


def describe(task: Json) -> Json:
    name = models.MODEL_ALIASES.get(task["model"], task["model"])
    try:
        provider = litellm.get_llm_provider(name)[1]
    except litellm.BadRequestError:
        providers = [f"{each.value}/" for each in litellm.provider_list]
        return {"known": providers if "/" in name else [*models.MODEL_ALIASES, *litellm.model_cost]}
    model = aider_model(name, task.get("own"))
    own_temperature = 0 if model.use_temperature is True else model.use_temperature
    return {
        "id": name,
        "provider": provider,
        "missingVariables": model.missing_keys or [],
        "temperature": (model.extra_params or {}).get("temperature", None if own_temperature is False else own_temperature),
        "maxInputTokens": model.info.get("max_input_tokens"),
        "prefill": bool(model.info.get("supports_assistant_prefill")),
        "inputPrice": model.info.get("input_cost_per_token"),
        "outputPrice": model.info.get("output_cost_per_token"),
    }


def prepare(task: Json) -> Json:
    try:
        list(send(task))
    except Prepared as prepared:
        request = prepared.args[0]
        call = task["call"]
        tokens = litellm.token_counter(model=call["model"], messages=call["messages"]) if task.get("count") else None
        return {"url": str(request.url), "headers": dict(request.headers), "body": request.read().decode(), "tokens": tokens}
    raise RuntimeError("litellm reaches this provider by a way that patchbench cannot record")


def parse(task: Json) -> Json:
    headers = {"content-type": task["contentType"]}
    Transport.response = httpx.Response(200, headers=headers, content=base64.b64decode(task["body"]))
    reply: Json = {"text": "", "reasoning": "", "input": None, "output": None}
    task["settings"]["stream_options"] = {"include_usage": True} if task["call"]["stream"] else None
    for chunk, finish in send(task):
        for choice in chunk.choices[:1]:
            part = getattr(choice, "delta", None) or choice.message
            reply["text"] += part.content or ""
            reply["reasoning"] += getattr(part, "reasoning_content", None) or ""
        if usage := getattr(chunk, "usage", None):
            reply.update(input=usage.prompt_tokens, output=usage.completion_tokens)
        reply["finish"] = finish
        if len(reply["text"]) > task["maxCharacters"]:
            return {**reply, "finish": "length"}
    return reply


def send(task: Json) -> Iterator[tuple[Any, str | None]]:
    """Makes the call as Aider would. Yields each chunk of the reply, with the finish that the server has given so far."""
    call, own = dict(task["call"]), task.get("own")
    model = aider_model(call.pop("model"), own)
    messages, stream = call.pop("messages"), call.pop("stream")
    if own is None:
        # Aider made this call, so it holds Aider's settings already.
        model.use_temperature, model.extra_params = False, call
    else:
        stream = stream and model.streaming and aider_options(json.dumps(own)).stream
        if model.system_prompt_prefix:
            role = "system" if model.use_system_prompt else "user"
            messages = [{"role": role, "content": model.system_prompt_prefix}, *messages]
    if "temperature" in task["settings"]:
        model.use_temperature = False
    arguments = merged(model.extra_params or {}, task["settings"])
    allowed = {name: value for name, value in arguments.items() if value is not None and name not in LITELLM_ARGUMENTS}
    if insisted := unknown_to_litellm(model.name, task["settings"]):
        allowed["allowed_openai_params"] = [*allowed.get("allowed_openai_params", []), *insisted]
    model.extra_params = {**allowed, **task["access"]}

    result = model.send_completion(messages, None, stream)[1]
    if isinstance(result, litellm.ModelResponse):
        yield result, result.choices[0].finish_reason
    else:
        for chunk in result:
            yield chunk, result.received_finish_reason or result.intermittent_finish_reason


def aider_model(name: str, own: Json | None) -> Any:
    """Aider's model of this name, with the user's own flags, config and model settings."""
    entries = BUILT_IN_SETTINGS | {each["name"]: models.ModelSettings(**each) for each in (own or {}).get("modelSettings", [])}
    # A model shares its entry's dictionaries and writes to them, so it gets copies.
    models.MODEL_SETTINGS[:] = [copy.deepcopy(entries[each]) for each in (name, SHARED_SETTINGS) if each in entries]
    model = models.Model(name, weak_model=False, editor_model=False)
    if own is not None:
        options = aider_options(json.dumps(own))
        for setting in ("reasoning_effort", "thinking_tokens"):
            if setting in model.accepts_settings or not options.check_model_accepts_settings:
                getattr(model, f"set_{setting}")(getattr(options, setting))
    return model


@functools.cache
def aider_options(own_json: str) -> Any:
    own = json.loads(own_json)
    parser = importlib.import_module("aider.args").get_parser([], None)
    return parser.parse_known_args(own["args"], config_file_contents=json.dumps(own["config"]), env_vars={})[0]


def unknown_to_litellm(name: str, settings: Json) -> list[str]:
    """The user's own parameters that litellm would drop, such as `reasoning_effort` for a local model."""
    given = {key for key, value in settings.items() if value is not None} - SET_BY_PATCHBENCH
    standard = given.intersection(litellm.OPENAI_CHAT_COMPLETION_PARAMS)
    if not standard:
        return []
    model, provider = litellm.get_llm_provider(name)[:2]
    return sorted(standard.difference(litellm.get_supported_openai_params(model, provider) or []))


def merged(base: Json, changes: Json) -> Json:
    """Dictionaries such as `extra_body` are merged key by key, as Aider merges its settings."""
    result = {**base, **changes}
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(name), dict):
            result[name] = {**base[name], **value}
    return result


def carries_prompt(request: Any) -> bool:
    try:
        return not PROMPT_FIELDS.isdisjoint(json.loads(request.read()))
    except ValueError:
        return False


def use_bundled_model_list() -> None:
    """Aider would download litellm's list of models. It gets the copy that came with litellm, and no web page."""
    manager = models.model_info_manager
    manager.content, manager._cache_loaded = litellm.model_cost, True
    models.register_litellm_models([str(importlib.resources.files("aider.resources") / "model-metadata.json")])

    def get_model_info(_model: Any, name: str) -> Any:
        with contextlib.suppress(Exception):
            return manager.get_model_from_cached_json_db(name) or litellm.get_model_info(name)
        return {}

    models.Model.get_model_info = get_model_info


def missing_package(error: BaseException | None) -> str | None:
    """The package whose absence is behind an error, such as boto3 for Bedrock."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name:
            module = error.name.partition(".")[0]
            return PACKAGES.get(module, module)
        error = error.__context__
    return None


if __name__ == "__main__":
    main()
