"""What a request from the page carries."""

from typing import Any

from flask import request

from bluffkit.runtime.errors import InputError


def json_object() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    return body
