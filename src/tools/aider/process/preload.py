"""Loads, once and in the launcher, what each trial would otherwise load for itself."""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib
import importlib.resources
import json
import re
import sys
from collections.abc import Callable
from typing import TypedDict

import shortcuts


class Loaded(TypedDict):
    """What Python loads on first use."""

    modules: list[str]
    # Data models whose validators have been built, as MODULE:CLASS.
    models: list[str]
    # Regular expressions, with their flags.
    patterns: list[tuple[str, int]]


def load_aider() -> None:
    gc.disable()
    speed_up_libraries()
    load({"modules": ["networkx", "scipy.sparse", "openai.resources.chat"], "models": [], "patterns": []})
    importlib.import_module("aider.main")
    importlib.import_module("aider.llm").litellm.token_counter(model="unknown", text="Loads the tokenizer.")
    metadata = importlib.resources.files("aider.resources").joinpath("model-metadata.json")
    importlib.import_module("json5").loads(metadata.read_text())
    repomap = importlib.import_module("aider.repomap")
    for language in ("javascript", "typescript", "python"):
        with contextlib.suppress(Exception):
            repomap.Query(repomap.get_language(language), repomap.get_scm_fname(language).read_text())
    with contextlib.suppress(Exception):
        prepare_openai_types()
    with contextlib.suppress(OSError):
        shortcuts.take_shortcuts()
    # Python keeps only its latest 512 patterns. Those of the imports would push out those of the trials.
    re.purge()


def speed_up_libraries() -> None:
    """Aider parses the same metadata at every start, and compiles the same query for every file of its map."""
    json5 = importlib.import_module("json5")
    vars(json5)["loads"] = functools.partial(json_or_else, functools.cache(json5.loads))
    tree_sitter = importlib.import_module("tree_sitter")
    vars(tree_sitter)["Query"] = functools.cache(tree_sitter.Query)


def prepare_openai_types() -> None:
    """OpenAI's client works out, on first use, how to write a request and how to read a reply."""
    request = {"model": "", "messages": [{"role": "user", "content": ""}], "stream": True, "stream_options": {}}
    types = importlib.import_module("openai.types.chat")
    transform = importlib.import_module("openai._utils").maybe_transform
    transform(request, types.completion_create_params.CompletionCreateParamsStreaming)
    choice = {"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    types.ChatCompletionChunk.construct(id="", model="", created=0, choices=[choice], usage=usage)


def json_or_else(parse_json5: Callable[..., object], text: str, **options: object) -> object:
    """JSON is JSON5 too, and its own parser is a thousand times as fast."""
    if not options:
        with contextlib.suppress(ValueError):
            return json.loads(text)
    return parse_json5(text, **options)


def loaded() -> Loaded:
    """All that this process has loaded so far."""
    classes = [importlib.import_module("pydantic").BaseModel]
    for model in classes:
        classes.extend(model.__subclasses__())
    built = [model for model in classes if vars(model).get("__pydantic_complete__")]
    return {
        "modules": list(sys.modules),
        "models": [f"{model.__module__}:{model.__qualname__}" for model in built],
        "patterns": [(key[1], key[2]) for key in vars(re).get("_cache", ()) if key[0] is str],
    }


def loaded_since(before: Loaded) -> Loaded:
    now = loaded()
    return {
        "modules": sorted(set(now["modules"]) - set(before["modules"])),
        "models": sorted(set(now["models"]) - set(before["models"])),
        "patterns": sorted(set(now["patterns"]) - set(before["patterns"])),
    }


def load(wanted: Loaded) -> None:
    """What one trial had to load, the next finds loaded. What fails to load here is left to the trials."""
    for name in wanted["modules"]:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    for name in wanted["models"]:
        module, _, model = name.partition(":")
        with contextlib.suppress(Exception):
            getattr(importlib.import_module(module), model).model_rebuild(_parent_namespace_depth=0)
    for pattern, flags in wanted["patterns"]:
        with contextlib.suppress(Exception):
            re.compile(pattern, flags)
