"""The study board: any position, what to do there, and what every other hand would do."""

import dataclasses
import functools
from typing import NamedTuple

from bluffkit.games.saved_match import SavedMatch
from bluffkit.play.addresses import address_of, read_address, short_game, trust_in
from bluffkit.play.advice import mixes_by_hand
from bluffkit.play.narration import IllegalMove, View
from bluffkit.play.review import priced
from bluffkit.play.spots import Spot, advice_at, one_search_at_a_time
from bluffkit.policies.solved import SOLVED
from bluffkit.runtime.errors import InputError

_REMEMBERED = 64  # pictures


class Question(NamedTuple):
    spot: Spot
    trust: float | None


def board(address: str, *, trim: bool = False) -> View:
    """With `trim`, the line is cut at its first illegal move, as after a change of the setup."""
    line, at, notes = read_address(address)
    trust_in(notes.rivals)
    names = notes.names.split(",")
    try:
        log = line.view(names)["log"]
    except IllegalMove as illegal:
        if not trim:
            raise
        line, at = _cut(line, illegal.index), min(at, illegal.index)
        log = line.view(names)["log"]
    spot = _cut(line, at)
    return (
        {"winner": None}
        | spot.view(names)
        | {
            "game": line.rules.nickname,
            "rules": line.rules.defaults() | line.rules.parameters,
            "game_string": short_game(line.rules),
            "address": address_of(line, at, **notes._asdict()),
            "setup": line.setup,
            "notes": notes._asdict(),
            "moves": line.moves,
            "at": at,
            "log": log,
            "has_mixes": spot.for_mover() is not None,
        }
    )


def question(address: str, saved: SavedMatch | None = None) -> Question:
    """In the round of a saved match that the address names, the earlier ones count too."""
    line, at, notes = read_address(address)
    spot = _cut(line, at)
    spot.view()  # which checks the moves
    for choice in saved.choices if saved else ():
        if str(choice.round) == notes.round and choice.spot.rules == spot.rules:
            moved = dataclasses.replace(choice.spot, moves=spot.moves)
            spot = moved if moved.setup == spot.setup else spot
    return Question(spot, trust_in(notes.rivals))


def advice(asked: Question) -> View:
    """`advise`'s answer, with each move's cost and verdict."""
    if not asked.spot.view()["your_turn"]:
        raise InputError("it is not your turn")
    found = advice_at(asked.spot, SOLVED, trust=asked.trust)
    prices = {move: priced(found, move) for move in found.values}
    return dataclasses.asdict(found) | {
        "costs": {move: price["cost"] for move, price in prices.items()},
        "verdicts": {move: price["verdict"] for move, price in prices.items()},
    }


def answer(asked: Question, move: str) -> View:
    """What a move costs there, with the rest of the advice."""
    move, found = asked.spot.checked(move), advice(asked)
    return priced(advice_at(asked.spot, SOLVED, trust=asked.trust), move) | {"advice": found}


def mixes(asked: Question) -> View:
    """What the player to move would do with each hand."""
    spot = asked.spot.for_mover()
    if spot is None:
        raise InputError("nobody has a choice to make here")
    return {"hands": _mixes_at(spot, asked.trust)}


@functools.lru_cache(_REMEMBERED)
def _mixes_at(spot: Spot, trust: float | None) -> dict[str, dict[str, float]]:
    with one_search_at_a_time:
        return mixes_by_hand(spot.rules, spot.moves, trust=trust, **spot.keywords)


def _cut(line: Spot, at: int) -> Spot:
    return dataclasses.replace(line, moves=line.moves[:at])
