"""The routes of a live match. While it lasts, all that they send of it is its `view`."""

from typing import Any

from flask import Blueprint, Response, abort, current_app, request

from bluffkit.games.saved_match import checked_rules
from bluffkit.play import study
from bluffkit.play.addresses import trust_in
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.narration import View
from bluffkit.play.opponents import STYLES, title_of
from bluffkit.play.seating import sit_down
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.runtime.errors import InputError, check_choice, printable
from bluffkit.web.bodies import json_object, text_in
from bluffkit.web.matches import Matches

_LONGEST_NAME = 20
_NEED_A_TABLE = (SOLVED, *LEVELS)


def match_routes() -> Blueprint:
    routes, matches = Blueprint("matches", __name__, url_prefix="/api"), Matches()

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
                {"id": bot, "name": title_of(bot), "style": style, "solved": bot in _NEED_A_TABLE}
                for bot, style in styles.items()
            ]
            for game, styles in STYLES.items()
        }

    @routes.post("/rules")
    def check() -> View:
        rules = checked_rules(text_in("game"))
        return {"ships": is_shipped(rules), "rules": rules.defaults() | rules.parameters}

    @routes.post("/matches")
    def begin() -> View:
        live = _new_match(json_object())
        return live.view() | {"id": matches.add(live)}

    @routes.get("/matches/<key>")
    def look(key: str) -> View:
        with matches.holding(key) as live:
            return live.view()

    @routes.get("/matches/<key>/hint")
    def hint(key: str) -> View:
        with matches.holding(key) as live:
            spot = live.spot()
        return study.advice(study.Question(spot, trust_in(request.args.get("rivals", ""))))

    @routes.get("/matches/<key>/habits")
    def habits(key: str) -> View:
        with matches.holding(key) as live:
            return {"habits": live.habits()}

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
                live.prepares_review = not current_app.testing
                live.play(str(body.get("move"))[:100])
            else:
                (live.step if what == "step" else live.skip_to_end)()
            return live.view()

    return routes


def _new_match(body: dict[str, Any]) -> LiveMatch:
    rules, opponents = checked_rules(text_in("game")), body.get("opponents")
    if not isinstance(opponents, list) or len(opponents) != rules.players - 1:
        raise InputError(f"this match needs a list of {rules.players - 1} opponents")
    # Anything but a bot's name could be a path, or a module to import.
    for opponent in opponents:
        check_choice("an opponent", opponent, STYLES[rules.nickname])
        if opponent in _NEED_A_TABLE and not is_shipped(rules):
            raise InputError(f"{title_of(opponent)} has no table for these rules; pick another")
    name = printable(str(body.get("name") or ""))[:_LONGEST_NAME]
    return sit_down(str(rules), opponents, name=name)
