"""Version 1 of the HTTP API, for programs in other languages."""

import dataclasses
import json
import math
import re
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import fastjsonschema
from flask import Blueprint, Response, g, request
from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests

from bluffkit.games.saved_match import checked_rules
from bluffkit.play.advice import advise
from bluffkit.play.opponents import STYLES
from bluffkit.runtime.errors import InputError, check_choice, listed, suggestion
from bluffkit.web import openapi

_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}
_MINUTE = 60  # seconds
_validate = fastjsonschema.compile(openapi.QUESTION)


def checked_origin(text: str) -> str:
    """As a browser spells it."""
    if (found := _ORIGIN.fullmatch(text.strip().lower())) is None:
        raise InputError(f"an origin is as in http://localhost:5173, with no path: {text!r:.60}")
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + f":{port}" * (port not in (None, _USUAL_PORTS.get(scheme)))


def is_invited(origins: Collection[str]) -> bool:
    """Another origin may ask the API, and nothing else."""
    return request.origin in origins and request.path.startswith(f"{openapi.PREFIX}/")


class _Gate:
    """It refuses rather than queues, so that the server always has threads for its page."""

    def __init__(self) -> None:
        self._lock, self._busy = threading.Lock(), 0
        self._asked, self._until = Counter[str | None](), 0.0

    @contextmanager
    def entered(self, address: str | None) -> Iterator[None]:
        with self._lock:
            if (now := time.monotonic()) >= self._until:
                self._asked, self._until = Counter(), now + _MINUTE
            if self._asked[address] >= openapi.MOST_A_MINUTE:
                why = f"an address may ask {openapi.MOST_A_MINUTE:,} times a minute"
                raise TooManyRequests(why, retry_after=math.ceil(self._until - now))
            if self._busy >= openapi.MOST_AT_ONCE:
                why = f"the server answers {openapi.MOST_AT_ONCE} questions at once; ask again"
                raise TooManyRequests(why, retry_after=1)
            self._asked[address] += 1
            self._busy += 1
        try:
            yield
        finally:
            with self._lock:
                self._busy -= 1


def api_routes(origins: Collection[str]) -> Blueprint:
    routes, gate = Blueprint("api", __name__, url_prefix=openapi.PREFIX), _Gate()

    @routes.get("/openapi.json")
    def description() -> dict[str, Any]:
        return openapi.DESCRIPTION

    @routes.post("/advise")
    def answer() -> dict[str, Any]:
        try:
            with gate.entered(request.remote_addr):
                return dataclasses.asdict(advise(**_question()))
        except TooManyRequests as refusal:
            g.retry_after = refusal.retry_after
            raise

    @routes.after_request
    def add_headers(response: Response) -> Response:
        response.vary.add("Origin")
        if "retry_after" in g:
            response.headers["Retry-After"] = str(g.retry_after)
        if is_invited(origins):
            response.access_control_allow_origin = request.origin
            response.headers["Access-Control-Allow-Headers"] = "Content-Type"
            response.headers["Access-Control-Expose-Headers"] = "Retry-After"
        return response

    return routes


def _question() -> dict[str, Any]:
    request.max_content_length, known = openapi.MOST_BYTES, openapi.QUESTION["properties"]
    try:
        # Whatever its stated type, since curl calls it a form unless it is told otherwise.
        body = json.loads(request.get_data(), parse_float=_number)
    except RequestEntityTooLarge:
        raise RequestEntityTooLarge(f"a request may have {openapi.MOST_BYTES:,} bytes") from None
    except (RecursionError, ValueError):
        body = None
    if not isinstance(body, dict):
        raise InputError('the request must be a JSON object, such as {"game": "dice", ...}')
    for name in body:
        if name not in known:
            hint = suggestion(name[:40], known) or f"; it takes {listed(known, 'and')}"
            raise InputError(f"advise takes no {name!r:.40} over HTTP{hint}")
    try:
        _validate(body)
    except fastjsonschema.JsonSchemaValueException as error:
        why = error.message.removeprefix("data.").replace("data must", "the request must")
        raise InputError(why) from None
    if body.get("against") is not None:  # another game's bot would be looked for as a file
        check_choice("against", body["against"], STYLES[checked_rules(body["game"]).nickname])
    return body


def _number(text: str) -> float:
    """The schema takes 1.0 for a whole number, and some languages write nothing else."""
    number = float(text)
    return int(number) if number.is_integer() else number
