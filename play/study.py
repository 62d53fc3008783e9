"""The study board: any position, what to do there, and what every other hand would do."""

import dataclasses
import functools

from bluffkit.play.addresses import address_of, read_address, short_game
from bluffkit.play.advice import mixes_by_hand
from bluffkit.play.narration import View
from bluffkit.play.review import priced
from bluffkit.play.spots import IllegalMove, Spot, advice_at, one_search_at_a_time
from bluffkit.policies.solved import SOLVED
from bluffkit.runtime.errors import InputError

_REMEMBERED = 64  # pictures


def board(address: str, *, trim: bool = False) -> View:
    """With `trim`, the line is cut at its first illegal move, as after a change of the setup."""
    line, at = read_address(address)
    try:
        log = line.view()["log"]
    except IllegalMove as illegal:
        if not trim:
            raise
        line, at = _cut(line, illegal.index), min(at, illegal.index)
        log = line.view()["log"]
    spot = _cut(line, at)
    return (
        {"winner": None}
        | spot.view()
        | {
            "game": line.rules.nickname,
            "rules": line.rules.parameters,
            "game_string": short_game(line.rules),
            "address": address_of(line, at),
            "setup": line.setup,
            "moves": line.moves,
            "at": at,
            "log": log,
            "has_mixes": spot.for_mover() is not None,
        }
    )


def advice(address: str) -> View:
    """`advise`'s answer, with each move's cost and verdict."""
    found = advice_at(_own_turn(address), SOLVED)
    prices = {move: priced(found, move) for move in found.values}
    return dataclasses.asdict(found) | {
        "costs": {move: price["cost"] for move, price in prices.items()},
        "verdicts": {move: price["verdict"] for move, price in prices.items()},
    }


def answer(address: str, move: str) -> View:
    """What a move costs there, with the rest of the advice."""
    spot = _own_turn(address)
    move = spot.checked(move)
    return priced(advice_at(spot, SOLVED), move) | {"advice": advice(address)}


def mixes(address: str) -> View:
    """What the player to move would do with each hand."""
    spot = _played(address).for_mover()
    if spot is None:
        raise InputError("nobody has a choice to make here")
    return {"hands": _mixes_at(spot)}


@functools.lru_cache(_REMEMBERED)
def _mixes_at(spot: Spot) -> dict[str, dict[str, float]]:
    with one_search_at_a_time:
        return mixes_by_hand(spot.rules, spot.moves, **spot.keywords)


def _own_turn(address: str) -> Spot:
    spot = _played(address)
    if not spot.view()["your_turn"]:
        raise InputError("it is not your turn")
    return spot


def _played(address: str) -> Spot:
    spot = _cut(*read_address(address))
    spot.view()  # which checks the moves
    return spot


def _cut(line: Spot, at: int) -> Spot:
    return dataclasses.replace(line, moves=line.moves[:at])
