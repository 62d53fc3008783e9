"""Advice in Skull, from a typed position."""

import re
from collections.abc import Sequence
from typing import Any

from bluffkit.play import odds
from bluffkit.play.answers import (
    Found,
    Mixes,
    Study,
    Wording,
    advice_from,
    likeliest,
    ranked,
    solved_spot,
)
from bluffkit.play.assumptions import Assumptions, evidence_at
from bluffkit.players.people.learning import Evidence
from bluffkit.players.rivals import Line
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.words import SECRET_WORDS, read_move, spell_action
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.figures import percent
from bluffkit.solvers.search.answer import Answer
from bluffkit.solvers.search.skull_advising import skull_answer
from bluffkit.solvers.spot.tree import NOTHING

_SAID = ("lay a flower", "lay your skull", "pass", "give up a flower", "give up your skull")


def study(
    table: SkullTable,
    text: str,
    assumptions: Assumptions,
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
    rules, first = table.rules, table.follower.follow(seat, (), **start)
    left = tally.seats_from(position.standing.discs, seat)
    rivals, evidence = (
        assumptions.rivals(rules, len(left)),
        _evidence(rules, assumptions.earlier(rules), seat),
    )
    if len(left) == 2 and not rivals.trust and table.has_heads_up:
        found = Found(skull_answer(table, first, moves), rivals)
    else:
        line = Line(first.position, [read_move(move).outcome for move in moves], evidence)
        found = solved_spot(table, line, rivals, secret)
    answer, bid = found.answer, position.auction.bid
    holds = (
        odds.skull_odds(position, seat, secret, answer.ranges)
        if position.phase == skull.BIDDING
        else None
    )
    best = likeliest(answer.moves)
    wording = Wording(
        f"{SECRET_WORDS[secret]}, {tally.total(position.stacks)} down{f', bid {bid}' * (bid > 0)}",
        spell_action,
        _say,
        [odds.likely_discs(position, other, answer.ranges[other]) for other in left[1:]],
        (holds, None),
        _reasons(position, secret, answer, holds),
        [skull.PASS, skull.BID + bid + 1],
        None
        if position.phase >= skull.TURNING
        else rules.public_game().secret_after(position, best, best, seat, secret),
    )
    advice = advice_from(table.game, found, wording)

    def mixes() -> Mixes:
        rows = answer.mixes() | {secret: answer.moves}
        return {SECRET_WORDS[held]: ranked(rows[held], spell_action) for held in sorted(rows)}

    return Study(
        advice,
        mixes,
        SECRET_WORDS[secret],
        ", ".join(["..."] * (len(moves) > 8) + list(moves[-8:])),
    )


def _evidence(rules: SkullRules, earlier: SkullMatch | None, seat: int) -> Evidence | None:
    """The asker is seat 0 of the earlier match."""
    if earlier is None:
        return None
    if earlier.rules.players != rules.players:
        raise InputError(
            f"this game has {rules.players} players, but the match had {earlier.rules.players}"
        )
    return evidence_at(
        rules, earlier, [(each - seat) % rules.players for each in range(rules.players)]
    )


def _say(action: int) -> str:
    if action == NOTHING:
        return "bid"
    if skull.TURN <= action <= skull.BID:
        return f"turn seat {action - skull.TURN}'s disc"
    return _SAID[action] if action < skull.TURN else spell_action(action)


def _reasons(
    position: skull.Position, secret: int, answer: Answer, holds: float | None
) -> list[str]:
    best, seat, reasons = likeliest(answer.moves), position.seat, []
    if holds is not None:
        reasons.append(
            f"If the bidding ended now, seat {position.auction.bidder} would make its bid "
            f"{percent(holds)} of the time."
        )
    if best > skull.BID:
        own = odds.skull_odds(skull.after_bid_or_pass(position, best), seat, secret, answer.ranges)
        outcome = (
            f"you make it {percent(own)} of the time"
            if own
            else "you turn a skull, so it is a bluff"
        )
        reasons.append(f"If you {_say(best)} and nobody goes higher, {outcome}.")
    elif best >= skull.TURN:
        owner = best - skull.TURN
        risk = answer.ranges[owner][tally.count(position.stacks - position.turned, owner)]
        reasons.append(f"Seat {owner}'s top disc is a flower {percent(1 - risk)} of the time.")
    elif not reasons:
        rivals = tally.seats_from(position.standing.discs, seat)[1:]
        down = sum(answer.ranges[each][1 : skull.NO_SKULL].sum() for each in rivals)
        held = sum(1 - answer.ranges[each][skull.NO_SKULL] for each in rivals)
        reasons.append(
            f"Your rivals own about {held:.1f} skulls, and have laid about {down:.1f} of them."
        )
    return reasons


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
