"""The routes of the review, the study board and the drill. They keep no state but answers."""

import dataclasses
import time
from pathlib import Path

from flask import Blueprint, abort, request

from bluffkit.games.saved_match import MAX_BYTES, parse_match
from bluffkit.play import drill, study
from bluffkit.play.narration import View
from bluffkit.play.review import review
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import COMPILING
from bluffkit.web.bodies import json_object

_TURN = 0.4  # seconds of reviewing in one request
_LONGEST_WORD = 200  # of a game or a move

routes = Blueprint("learning", __name__, url_prefix="/api")


class _OutOfTimeError(Exception):
    """It holds the fraction done."""


@routes.before_request
def allow_a_whole_match() -> None:
    request.max_content_length = MAX_BYTES


@routes.post("/review")
def review_in_part() -> View:
    """The page asks until it is done. Answers are kept, so each request gets further."""
    if not request.is_json:
        abort(415, "a saved match is sent as JSON")
    saved = parse_match(request.get_data(as_text=True), Path("that file"))
    deadline = time.monotonic() + _TURN

    def check_time(stage: str, detail: str, fraction: float | None) -> None:
        if stage != COMPILING and time.monotonic() > deadline:
            raise _OutOfTimeError(fraction)

    try:
        return {"done": 1, "review": dataclasses.asdict(review(saved, progress=check_time))}
    except _OutOfTimeError as stop:
        return {"done": stop.args[0], "review": None}


@routes.post("/study/board")
def board() -> View:
    return study.board(_text("address"), trim=json_object().get("trim") is True)


@routes.post("/study/advice")
def advice() -> View:
    return study.advice(_text("address"))


@routes.post("/study/mixes")
def mixes() -> View:
    return study.mixes(_text("address"))


@routes.post("/drill")
def question() -> View:
    return study.board(drill.draw_address(_text("game")[:_LONGEST_WORD]))


@routes.post("/drill/answer")
def answer() -> View:
    return study.answer(_text("address"), _text("move")[:_LONGEST_WORD])


def _text(name: str) -> str:
    if not isinstance(text := json_object().get(name), str):
        raise InputError(f"the request needs its {name}, as text")
    return text
