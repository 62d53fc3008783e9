"""What a request from the page carries."""

from typing import Any

from flask import request

from bluffkit.runtime.errors import InputError, printable


def json_object() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    return body


def text_in(name: str, longest: int = 200, usual: str | None = None) -> str:
    if not isinstance(text := json_object().get(name, usual), str) or len(text) > longest:
        raise InputError(f"the request needs its {name}, as text of up to {longest:,} characters")
    return text


def texts_in(name: str, longest: int = 200) -> list[str]:
    texts = json_object().get(name)
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"the request needs its {name}, as a list of texts")
    return [printable(text)[:longest] for text in texts]
