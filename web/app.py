"""The routes behind the browser game. All that they know of a match is its `view`."""

import dataclasses
import ipaddress
import mimetypes
import secrets
import threading
from collections import OrderedDict
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from bluffkit.play.live_match import LiveMatch, View
from bluffkit.play.opponents import STYLES, title_of
from bluffkit.play.seating import sit_down
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.rules.parameters import GAMES
from bluffkit.runtime.errors import InputError, check_choice

MAX_MATCHES = 100  # beyond it, the one that has been idle longest is dropped
MAX_REQUEST = 4096  # bytes
_LONGEST_NAME = 20
_OPTIONS = {"dice": ("dice", "wild", "bidding"), "skull": ()}
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(host_names: Collection[str] = ()) -> Flask:
    for ending, kind in _MEDIA_TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    vars(app.json)["sort_keys"] = False
    live_matches: OrderedDict[str, LiveMatch] = OrderedDict()
    one_at_a_time = threading.Lock()

    def find(key: str) -> LiveMatch:
        if key not in live_matches:
            abort(404, "this match has ended, or the server has restarted")
        live_matches.move_to_end(key)
        return live_matches[key]

    @app.before_request
    def check_source() -> None:
        if not _is_our_host(request.host, host_names):
            abort(403, "this server does not answer to that host name")
        if request.origin is not None and request.origin.partition("://")[2] != request.host:
            abort(403, "requests from other sites are refused")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[View, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> tuple[View, int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/cast")
    def cast() -> View:
        return {
            game: [{"id": bot, "name": title_of(bot), "style": style} for bot, style in own.items()]
            for game, own in STYLES.items()
        }

    @app.post("/api/matches")
    def begin() -> View:
        live, key = _new_match(_body()), secrets.token_urlsafe(16)
        with one_at_a_time:
            live_matches[key] = live
            while len(live_matches) > MAX_MATCHES:
                live_matches.popitem(last=False)
            return live.view() | {"id": key}

    @app.get("/api/matches/<key>")
    def look(key: str) -> View:
        with one_at_a_time:
            return find(key).view()

    @app.get("/api/matches/<key>/hint")
    def hint(key: str) -> View:
        with one_at_a_time:
            return dataclasses.asdict(find(key).hint())

    @app.get("/api/matches/<key>/review")
    def review(key: str) -> View:
        with one_at_a_time:
            return {"moves": find(key).review()}

    @app.post("/api/matches/<key>/<any(move, step, skip):what>")
    def go_on(key: str, what: str) -> View:
        body = _body()
        with one_at_a_time:
            live = find(key)
            if body.get("step") != live.steps:
                abort(409, "the match has moved on since that was sent")
            if what == "move":
                live.play(str(body.get("move"))[:100])
            else:
                (live.step if what == "step" else live.skip_to_end)()
            return live.view()

    return app


def _is_our_host(host: str, names: Collection[str]) -> bool:
    """Another site can point a name of its own at this machine, but it cannot own an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", *names) or (
            ipaddress.ip_address(name).is_loopback or bool(names)
        )
    except ValueError:
        return False


def _body() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    return body


def _new_match(body: dict[str, Any]) -> LiveMatch:
    game, opponents, options = body.get("game"), body.get("opponents"), body.get("rules", {})
    check_choice("game", game, STYLES)
    if not isinstance(opponents, list) or not opponents or not isinstance(options, dict):
        raise InputError("a match needs a list of opponents, and its rules as an object")
    # Anything but a bot's name could be a path, or a module to import.
    for opponent in opponents:
        check_choice("an opponent", opponent, STYLES[str(game)])
    for option in options:
        check_choice("a rule", option, _OPTIONS[str(game)] or ["none"])
    rules = GAMES[str(game)].from_parameters(options | {"players": len(opponents) + 1})
    if SOLVED in opponents and not is_shipped(rules):
        raise InputError("with these rules the Solver plays only one against one; pick another")
    name = "".join(filter(str.isprintable, str(body.get("name") or ""))).strip()[:_LONGEST_NAME]
    return sit_down(str(rules), opponents, name=name or "You")
