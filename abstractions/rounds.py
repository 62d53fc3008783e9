"""A heads-up dice match as separate rounds, each named by its opener's dice and the other's.

Under most rules a round is only won or lost, so its best strategy does not depend on what follows.
Where losses vary it does, and its name then has each player's lives too.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.portable import Buffer, portable

OPENER, RESPONDER = ROLES = 0, 1
MARGIN = 2 * dice.MAX_DICE  # the most that a count can be below the bid, or above
Round = tuple[int, ...]
Seat = tuple[Round, int]  # a round and a role in it
Place = tuple[Round, int]  # the same, with the lives in any case
# [whether the player is the caller, call, MARGIN + the count less the bid], from 0 to 1
Payoffs: TypeAlias = NDArray[np.float64]
_EXCESS = np.arange(-MARGIN, MARGIN + 1)
EXCESS_CHANCES = 0.3 * 0.4 ** (np.abs(_EXCESS + 0.5) - 0.5)  # at a challenge, roughly


class _Sequels(NamedTuple):
    """Where a round can leave a player, from the best to the worst."""

    places: tuple[Place | float, ...]  # or its result, if the match is then over
    which: NDArray[np.int64]  # as in `Payoffs`
    shares: NDArray[np.float64]  # roughly how often each comes about

    def stakes(self, chances: Mapping[Any, float]) -> "Stakes":
        return Stakes(tuple(map(chances.get, self.places, self.places)), self)  # type: ignore[arg-type]


class Stakes(NamedTuple):
    """A player's chance to win the match, after each way in which its round can end."""

    chances: tuple[float, ...]
    sequels: _Sequels

    @property
    def span(self) -> float:
        return max(self.chances) - min(self.chances)

    @property
    def worths(self) -> tuple[float, ...]:
        """The chances, from 0 for the least to 1 for the most."""
        least, span = min(self.chances), self.span
        return tuple((chance - least) / span for chance in self.chances) if span else (1.0, 0.0)

    @property
    def payoffs(self) -> Payoffs:
        if self.worths == (1.0, 0.0):
            return WINNING
        return np.array(self.worths)[self.sequels.which]

    def in_match(self, payoff: float) -> float:
        return min(self.chances) + payoff * self.span


Blend = Callable[[Seat, Stakes], float]  # a seat's chance to win the match


def round_name(round_: Round) -> str:
    return "-".join(f"{round_[at]}v{round_[at + 1]}" for at in range(0, len(round_), 2))


def seat_name(seat: Seat) -> str:
    return f"{round_name(seat[0])}/{('opener', 'responder')[seat[1]]}"


def payoffs_at(position: Position, worth: Callable[[int], float], seat: int) -> Payoffs:
    """To this seat, from what each ending is worth to it."""
    other, challenge = tally.next_seat(position.dice, seat), dice.challenge(position.ladder)
    calls = challenge, challenge + position.ladder.calls - 1  # with one call, that twice
    return np.array(
        [
            [
                [worth(showdowns.ending_by(called, call, e)) for e in range(-MARGIN, MARGIN + 1)]
                for call in calls
            ]
            for caller, bidder in ((other, seat), (seat, other))
            for called in [position._replace(seat=caller, bidder=bidder)]
        ]
    )


@portable
def fill_by_count(payoffs: Buffer, tails: Buffer, quantity: int, by_count: Buffer) -> None:
    """One call's payoff, by a player's own dice that count.

    `tails[k]` is the mass of the opposing hands with at least k.
    """
    first = MARGIN - quantity
    for own in range(dice.MAX_DICE + 1):
        by_count[own] = payoffs[first + own] * tails[0]
    for count in range(1, 2 * dice.MAX_DICE + 1):
        step = payoffs[first + count] - payoffs[first + count - 1]
        if step != 0:  # as it is only once, unless losses vary
            for own in range(max(count - dice.MAX_DICE, 0), min(count, dice.MAX_DICE + 1)):
                by_count[own] += step * tails[count - own]


def to_opponent(payoffs: Payoffs) -> Payoffs:
    return 1 - payoffs[::-1]


_RIGHT = np.array([_EXCESS < 0, _EXCESS == 0])
WINNING: Payoffs = np.array([~_RIGHT, _RIGHT], np.float64)  # 1 for winning the round


@functools.cache
def _standings(rules: DiceRules) -> list[Round]:
    """All that can come up, with either player opening, those with the least stock first."""
    if rules.single_round:
        return [first_place(rules, OPENER)[0]] if rules.players == 2 else []
    first, second = sorted(rules.starting_dice)[-2:]
    # With lives nobody loses dice, but any two of an uneven table may be the last.
    least = first if rules.lives and rules.dice_by_seat == "even" else 1
    pairs = set(itertools.product(range(least, first + 1), range(least, second + 1)))
    lives = list(itertools.product(range(1, rules.lives + 1), repeat=2)) or [()]
    standings = {(*pair[::way], *left) for pair in pairs for way in (1, -1) for left in lives}
    return sorted(standings, key=lambda standing: (sum(standing[-2:]), standing))


def seat_at(rules: DiceRules, place: Place) -> Seat:
    return place if dice.has_varied_losses(rules.start.ladder) else (place[0][:2], place[1])


def rounds_of(rules: DiceRules) -> list[Round]:
    return list(dict.fromkeys(seat_at(rules, (each, OPENER))[0] for each in _standings(rules)))


def seats_of(rules: DiceRules) -> list[Seat]:
    return [(round_, role) for round_ in rounds_of(rules) for role in ROLES]


def start_of(rules: DiceRules, round_: Round) -> Position:
    """The opener sits at seat 0, so that a seat is a role."""
    ledger = dice.Ledger(lives=tally.pack(round_[2:] or [rules.lives] * 2))
    return dice.opening_with(rules.start.ladder, ledger, tally.pack(round_[:2]), OPENER, 0)


def standing_of(opening: Position) -> Round:
    seats = opening.seat, tally.next_seat(opening.dice, opening.seat)
    counts = filter(None, (opening.dice, opening.ledger.lives))
    return tuple(tally.count(count, seat) for count in counts for seat in seats)


def first_place(rules: DiceRules, role: int) -> Place:
    return standing_of(rules.start), role


@functools.cache
def _sequels(rules: DiceRules, place: Place) -> _Sequels:
    start, role = start_of(rules, place[0]), place[1]

    @functools.cache
    def sequel(ending: int) -> tuple[int, Place | float]:
        after, loss = showdowns.after_round(start, ending), showdowns.loss_of(ending, role)
        lead = showdowns.loss_of(ending, 1 - role) - loss
        if rules.single_round or dice.is_won(after):
            return MARGIN * np.sign(lead), float(lead > 0)
        return lead, (standing_of(after), OPENER if after.seat == role else RESPONDER)

    endings = payoffs_at(start, lambda ending: ending, role)
    found = sorted(dict.fromkeys(map(sequel, endings.ravel().tolist())), key=lambda pair: -pair[0])
    which = np.vectorize(lambda ending: found.index(sequel(ending)))(endings.astype(object))
    shares = np.bincount(which[:, 0].ravel(), np.tile(EXCESS_CHANCES, 2), len(found))
    return _Sequels(tuple(place for _, place in found), which, shares / shares.sum())


@functools.cache
def _levels(rules: DiceRules) -> list[list[tuple[Place, Seat, _Sequels]]]:
    """The places in a level do not depend on one another."""
    levels = itertools.groupby(_standings(rules), lambda standing: sum(standing[-2:]))
    return [
        [(at, seat_at(rules, at), _sequels(rules, at)) for at in itertools.product(level, ROLES)]
        for _, level in levels
    ]


def stakes_at(rules: DiceRules, chances: Mapping[Place, float], place: Place) -> Stakes:
    return _sequels(rules, place).stakes(chances)


def chances_in_match(rules: DiceRules, blend: Blend, each: Any = map) -> dict[Place, float]:
    """By backward induction. `each` maps over a level."""
    chances: dict[Place, float] = {}

    def found(step: tuple[Place, Seat, _Sequels]) -> tuple[Place, float]:
        place, seat, sequels = step
        return place, blend(seat, sequels.stakes(chances))

    for level in _levels(rules):
        chances.update(each(found, level))
    return chances


def importance_of(
    rules: DiceRules,
    chances: Mapping[Place, float],
    payoff: Callable[[Seat], float],
    starts: Iterable[Place],
) -> dict[Seat, float]:
    """How much each seat's payoff in its round moves the mean chance of these starts."""
    reach: dict[Place | float, float] = defaultdict(float, dict.fromkeys(starts, 1.0))
    importance, whole = defaultdict[Seat, float](float), len(reach)
    for place, seat, sequels in reversed(list(itertools.chain(*_levels(rules)))):
        (places, _, shares), won = sequels, payoff(seat)
        for after, share in zip(
            places, (won, 1 - won) if len(places) == 2 else shares, strict=True
        ):
            reach[after] += reach[place] * share
        importance[seat] += reach[place] / whole * sequels.stakes(chances).span
    return importance
