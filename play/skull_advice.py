"""Advice in Skull, from a typed position."""

import re
from collections.abc import Sequence
from typing import Any

from bluffkit.play import odds
from bluffkit.play.answers import Study, advice_from, ranked
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.words import SECRET_WORDS, read_move, spell_action
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.solvers.search.answer import row_of
from bluffkit.solvers.search.skull_advising import skull_answer


def study(
    table: SkullTable,
    text: str,
    seat: int | None = None,
    discs: Sequence[int] | None = None,
    scores: Sequence[int] | None = None,
    starter: int = 0,
    has_skull: bool = True,
) -> Study:
    check_whole("starter", starter, 0, table.rules.players - 1)
    moves = [move.strip() for move in re.split("[,;]", text) if move.strip()]
    seat = _seat_from(table, moves, discs, starter) if seat is None else seat
    start: Any = {"discs": discs, "scores": scores, "starter": starter, "has_skull": has_skull}
    table.lookup(seat, moves, **start)  # which refuses a position that is no choice of the seat's
    _, position, secret, *_ = table.follower.follow(seat, moves, **start)
    answer = skull_answer(table, table.follower.follow(seat, (), **start), moves)
    bid = f", bid {position.auction.bid}" * (position.auction.bid > 0)
    is_open, seats = position.phase == skull.BIDDING, table.rules.players
    rivals = (other % seats for other in range(seat + 1, seat + seats))
    advice = advice_from(
        table,
        f"{SECRET_WORDS[secret]}, {tally.total(position.stacks)} down{bid}",
        answer,
        spell_action,
        [odds.skull_odds(position, seat, secret, answer.ranges) if is_open else None, None],
        [
            odds.likely_discs(position, other, answer.ranges[other])
            for other in rivals
            if tally.count(position.standing.discs, other)
        ],
    )
    mixes = {
        name: advice.moves
        if held == secret
        else ranked(row_of(answer.strategy, held), spell_action)
        for held, name in enumerate(SECRET_WORDS)
        if held == secret or answer.strategy[held].any()
    }
    return Study(
        advice,
        mixes,
        SECRET_WORDS[secret],
        ", ".join(["..."] * (len(moves) > 8) + list(moves[-8:])),
    )


def _seat_from(
    table: SkullTable, moves: list[str], discs: Sequence[int] | None, starter: int
) -> int:
    """The first discs are laid in turn, and a person names only their own."""
    players = table.rules.players
    seats = [seat % players for seat in range(starter, starter + players)]
    seats = [seat for seat in seats if discs is None or seat >= len(discs) or discs[seat]]
    for seat, move in zip(seats, [*moves, "flower"], strict=False):
        if not read_move(move).is_hidden:
            return seat
    raise InputError("one of the first discs must be your own: write flower or skull for it")
