"""What the shark needs to know of Skull."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.shark.reply import NO_MOVE, Effort, Outlook
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.public import SHOWS_SKULL
from bluffkit.rules.skull.words import match_seen, read_move
from bluffkit.runtime.portable import Buffer, implements

EFFORT = Effort(worlds=256, rollouts=1200, doubt=-1.5)
# How it takes itself to play for the rest of the round
_OWN_TRAITS = {
    "skull_first": 0.5, "lay_another": 0.3, "cover_skull": 0.5, "skull_later": 0.5,
    "daring": 0.7, "steady": 12, "stop": 1, "reading": 1, "trust": 0.3, "picky": 1,
}  # fmt: skip
# A seat's chance of the match is in step with these: by its discs, without a point and with one.
_STRENGTH = [[0, 0.3, 0.55, 0.8, 1], [0, 0.8, 1.5, 2.1, 2.6]]
_LOST_SKULL, _LONE_SKULL = 0.75, 0.3  # factors
_EDGE = 3.0  # and one for the shark, which expects to outplay the others


@implements(Outlook)
class SkullOutlook(NamedTuple):
    strength: NDArray[np.float64]  # [whether it has its skull, whether a point from winning, discs]

    def outcome_given(self, state: Position, action: int, secrets: Buffer) -> int:
        if state.phase == skull.TURNING:
            owner = action - skull.TURN
            height = tally.count(state.stacks - state.turned, owner)
            return action + SHOWS_SKULL * int(secrets[owner] == height)
        return action - (action in (skull.LAY_SKULL, skull.GIVE_UP_SKULL))

    def list_candidates(self, state: Position, holding: int, moves: Buffer) -> int:
        legal, count, on_table = skull.legal_actions(state, holding), 0, tally.total(state.stacks)
        highest = max(state.auction.bid + 2, tally.count(state.stacks, state.seat) + 4)
        for action in range(skull.BID + on_table + 1):
            moves[count] = action
            count += legal >> action & 1 and not highest < action - skull.BID < on_table
        return count

    def chance_of_match(self, opening: Position, seat: int, secrets: Buffer) -> float:
        standing, own, whole = opening.standing, 0.0, 0.0
        if skull.is_won(standing):
            return 1.0 * (standing.starter == seat)
        for each in range(len(secrets)):
            is_close = int(tally.count(standing.scores, each) == standing.wins - 1)
            has_skull, discs = (
                int(secrets[each] != skull.NO_SKULL),
                tally.count(standing.discs, each),
            )
            strength = self.strength[has_skull, is_close, discs] * (_EDGE if each == seat else 1.0)
            own, whole = own + strength * (each == seat), whole + strength
        return own / whole

    def automatic_move(self, state: Position) -> int:
        return skull.TURN + state.seat if skull.must_turn_own(state) else NO_MOVE


def new_outlook(rules: SkullRules) -> Any:
    strength = np.array([np.multiply(_STRENGTH, _LOST_SKULL), _STRENGTH])
    strength[1, :, 1] *= _LONE_SKULL
    return SkullOutlook(strength)


def own_traits(rules: SkullRules) -> dict[str, float]:
    return _OWN_TRAITS


def secrets_in(match: SkullMatch) -> list[int]:
    return tally.unpack(match.now.secrets, match.rules.players)


def moves_in(match: SkullMatch) -> Iterator[tuple[int, list[int], int]]:
    """Every move so far, with everyone's secrets as its round was laid."""
    for round_ in (*match.past, match.now):
        for _, action in round_.moves:
            yield action, tally.unpack(round_.secrets, match.rules.players), 0


def line_in(match: SkullMatch) -> tuple[Position, list[int]]:
    """An opening, and every outcome since, that bear on the round in play."""
    return match.first_opening, [read_move(move).outcome for move in match_seen(match, match.turn)]


def action_of(match: SkullMatch, move: int) -> int:
    return move
