"""Which matches the student practises on, and against whom."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.games.loading import load_game
from bluffkit.players.dice.batches import Lineup, lineup_of
from bluffkit.players.resolving import resolve_player
from bluffkit.players.student.network import Network
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.rules import dice, tally
from bluffkit.rules.parameters import DiceRules

COPYING_UPDATES = 1_000  # at the start, it does nothing but copy the solved tables
PUPIL = 0  # the student's place in the lineup
_OPPONENTS = {
    "student": 0.17,
    "fool": 0.07,
    "sailor": 0.13,
    "gambler": 0.08,
    "teacher": 0.1,
    "uniform": 0.02,
    SOLVED: 0.43,
}
_TUTOR = len(_OPPONENTS) - 1
_LATER_COPYING = 0.3  # of the matches against a solved table, which keeps its play well mixed
_MULTIPLAYER = 0.15  # of the matches; they are long, so they give a third of the moves
_MIXED_TABLES = 0.6  # of those
_SHORT_STARTS = 0.15  # with fewer than five dice at some seats


class Fixtures(NamedTuple):
    """Some matches to be played."""

    ladders: NDArray[np.int64]  # [match] sides, order and wild
    dice: NDArray[np.int64]  # [match] a tally by seat
    openers: NDArray[np.int64]  # [match]
    seated: NDArray[np.int64]  # [match, seat] a player of the lineup
    pupils: NDArray[np.int64]  # [match] a bit for each seat that the student learns from
    copies: NDArray[np.bool_]  # [match] a table plays those seats, and the student watches


class Curriculum:
    def __init__(self, network: Network) -> None:
        shares = _shares_of_rules()
        self._shares = np.array(list(shares.values())) / sum(shares.values())
        self._ladders = np.array([rules.start.ladder[1:] for rules in shares])
        self._players = np.array([rules.players for rules in shares])
        bots = [network, *list(_OPPONENTS)[1:_TUTOR]]
        players = [resolve_player(bot, load_game("dice")) for bot in bots]
        self._tutors = np.full(len(shares), PUPIL)  # where no table ships, it plays itself
        for index, rules in enumerate(shares):
            if is_shipped(rules):
                self._tutors[index] = len(players)
                players.append(resolve_player(SOLVED, load_game(str(rules))))
        self.lineup: Lineup = lineup_of([player.compiled for player in players])

    def draw(self, draws: np.random.Generator, update: int, matches: int) -> Fixtures:
        is_early, seats = update < COPYING_UPDATES, np.arange(tally.SLOTS)
        shares = self._shares * (self._tutors != PUPIL if is_early else 1)
        rules = draws.choice(len(shares), matches, p=shares / shares.sum())
        players, tutors = self._players[rules], self._tutors[rules, None]

        opponents = draws.choice(
            len(_OPPONENTS), (matches, tally.SLOTS), p=list(_OPPONENTS.values())
        )
        is_mixed = (draws.random(matches) < _MIXED_TABLES) & (players > 2)
        opponents = np.where(is_mixed[:, None], opponents, opponents[:, :1])
        copies = (opponents[:, 1] == _TUTOR) & ~is_mixed & (draws.random(matches) < _LATER_COPYING)
        copies = (copies | is_early) & (tutors[:, 0] != PUPIL)
        seated = np.where(opponents == _TUTOR, tutors, opponents)
        seated[:, 0] = PUPIL
        seated = np.where(copies[:, None] & (seated == PUPIL), tutors, seated)
        is_in = seats < players[:, None]
        is_pupil = is_in & (seated == seated[:, :1])

        held = draws.integers(1, dice.MAX_DICE, (matches, tally.SLOTS), endpoint=True)
        held[draws.random(matches) >= _SHORT_STARTS] = dice.MAX_DICE
        return Fixtures(
            self._ladders[rules],
            (held * is_in) @ tally.one(seats),  # type: ignore[arg-type]
            draws.integers(players),
            seated,
            is_pupil @ (1 << seats),
            copies,
        )


def _shares_of_rules() -> dict[DiceRules, float]:
    sizes = range(2, dice.MAX_PLAYERS + 1)
    # Sides and the wild face. The rare ones are enough for it to play sensibly there.
    kinds = {(6, "none"): 0.48, (6, "ones"): 0.48, (6, "highest"): 0.016} | {
        (sides, wild): 0.002 for sides in range(2, 6) for wild in ("none", "ones", "highest")
    }
    return {
        DiceRules(players, sides=sides, bidding=bidding, wild=wild): order_share
        * kind_share
        * (1 - _MULTIPLAYER if players == 2 else _MULTIPLAYER / len(sizes[1:]))
        for players in sizes
        for bidding, order_share in (("face_first", 0.7), ("quantity_first", 0.3))
        for (sides, wild), kind_share in kinds.items()
    }
