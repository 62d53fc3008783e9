"""The review, the study board, the drill and an entered match. They keep only answers."""

import dataclasses
import time
from pathlib import Path

from flask import Blueprint, abort, request

from bluffkit.games.saved_match import MAX_BYTES, parse_match
from bluffkit.play import drill, study
from bluffkit.play.addresses import MAX_ADDRESS
from bluffkit.play.entering import entered
from bluffkit.play.narration import View
from bluffkit.play.review import review
from bluffkit.runtime.progress import COMPILING
from bluffkit.web.bodies import json_object, text_in, texts_in

_TURN = 0.4  # seconds of reviewing in one request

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
    return study.board(text_in("address", MAX_ADDRESS), trim=json_object().get("trim") is True)


@routes.post("/study/advice")
def advice() -> View:
    return study.advice(_question())


@routes.post("/study/mixes")
def mixes() -> View:
    return study.mixes(_question())


@routes.post("/drill")
def question() -> View:
    address = drill.draw_address(text_in("game"), habit=text_in("habit", usual=""))
    return {"board": address and study.board(address)}


@routes.post("/drill/answer")
def answer() -> View:
    return study.answer(_question(), text_in("move"))


@routes.post("/entered")
def entry() -> View:
    opener = json_object().get("opener", 0)
    return entered(text_in("game"), texts_in("names", 20), opener, texts_in("steps"))


def _question() -> study.Question:
    saved = text_in("match", MAX_BYTES, "")
    match = parse_match(saved, Path("that match")) if saved else None
    return study.question(text_in("address", MAX_ADDRESS), match)
