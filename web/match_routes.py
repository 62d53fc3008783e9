"""The routes of a live match. While it lasts, all that they send of it is its `view`."""

import dataclasses
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Response, abort, current_app

from bluffkit.play.live_match import LiveMatch
from bluffkit.play.narration import View
from bluffkit.play.opponents import STYLES, title_of
from bluffkit.play.seating import sit_down
from bluffkit.play.spots import advice_at
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.rules.parameters import GAMES
from bluffkit.runtime.errors import InputError, check_choice, printable
from bluffkit.web.bodies import json_object

MAX_MATCHES = 100  # beyond it, the one that has been idle longest is dropped
_LONGEST_NAME = 20
_OPTIONS = {
    "dice": ("dice", "wild", "bidding"),
    "perudo": ("dice", "palifico", "calza"),
    "skull": (),
}


class _Matches:
    """Each has its own lock, since a bot may think for seconds."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[LiveMatch, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, live: LiveMatch) -> str:
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._kept[key] = live, threading.Lock()
            while len(self._kept) > MAX_MATCHES:
                self._kept.popitem(last=False)
        return key

    @contextmanager
    def holding(self, key: str) -> Iterator[LiveMatch]:
        with self._lock:
            if key not in self._kept:
                abort(404, "this match has ended, or the server has restarted")
            self._kept.move_to_end(key)
            live, own_lock = self._kept[key]
        with own_lock:
            yield live


def match_routes() -> Blueprint:
    routes, matches = Blueprint("matches", __name__, url_prefix="/api"), _Matches()

    def finished(key: str, what: str) -> LiveMatch:
        """It can no longer change, so it needs no lock."""
        with matches.holding(key) as live:
            if live.winner is None:
                raise InputError(f"{what} comes after the match")
            return live

    @routes.get("/cast")
    def cast() -> View:
        return {
            game: [
                {"id": bot, "name": title_of(bot), "style": style}
                for bot, style in STYLES[GAMES[game].nickname].items()
            ]
            for game in _OPTIONS
        }

    @routes.post("/matches")
    def begin() -> View:
        live = _new_match(json_object())
        live.prepares_review = not current_app.testing
        return live.view() | {"id": matches.add(live)}

    @routes.get("/matches/<key>")
    def look(key: str) -> View:
        with matches.holding(key) as live:
            return live.view()

    @routes.get("/matches/<key>/hint")
    def hint(key: str) -> View:
        with matches.holding(key) as live:
            spot = live.spot()
        return dataclasses.asdict(advice_at(spot, SOLVED))

    @routes.get("/matches/<key>/review")
    def review(key: str) -> View:
        return {"moves": finished(key, "the review").review()}

    @routes.get("/matches/<key>/saved")
    def saved(key: str) -> Response:
        text = finished(key, "the file, which shows every hand,").saved().text
        return Response(text, mimetype="application/json")

    @routes.post("/matches/<key>/<any(move, step, skip):what>")
    def go_on(key: str, what: str) -> View:
        body = json_object()
        with matches.holding(key) as live:
            if body.get("step") != live.steps:
                abort(409, "the match has moved on since that was sent")
            if what == "move":
                live.play(str(body.get("move"))[:100])
            else:
                (live.step if what == "step" else live.skip_to_end)()
            return live.view()

    return routes


def _new_match(body: dict[str, Any]) -> LiveMatch:
    opponents, options = body.get("opponents"), body.get("rules", {})
    check_choice("game", body.get("game"), _OPTIONS)
    game, kind = body["game"], GAMES[body["game"]]
    if not isinstance(opponents, list) or not opponents or not isinstance(options, dict):
        raise InputError("a match needs a list of opponents, and its rules as an object")
    # Anything but a bot's name could be a path, or a module to import.
    for opponent in opponents:
        check_choice("an opponent", opponent, STYLES[kind.nickname])
    for option in options:
        check_choice("a rule", option, _OPTIONS[game] or ["none"])
    size = {"players": len(opponents) + 1}
    rules = kind.from_parameters({**kind.presets.get(game, {}), **options, **size})
    if SOLVED in opponents and not is_shipped(rules):
        raise InputError("the Solver has no table for these rules; pick another opponent")
    name = printable(str(body.get("name") or ""))[:_LONGEST_NAME]
    return sit_down(str(rules), opponents, name=name)
