"""Pool choices that a card cannot tell apart, and say what each mix of moves is worth in them.

A mix p is worth gain . p - stiffness * |p|^2. Play gives the gains, as the policy gradient does.
A teacher adds the rest: its Brier score, which is best at the teacher's own mix.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.bots.cards.card import Card, Rule
from bluffkit.bots.cards.following import DIE, NO_MOVE
from bluffkit.training.cards.replaying import FACTS, MOMENT, MOVES, PLAYED, SIZE, Replay

Floats = NDArray[np.float32]
_TRACE = 0.25  # of TD(lambda), by rounds
_LONGEST_ROUND = 8  # of a player's choices, that are corrected for
_NEWTON_STEPS, _MOST_STANDINGS = 5, 20_000
_STEPS = {
    "count": (-2, -1, 2, 5),
    "rival_points": range(3),
    "suspects": range(2),
    "extra": (0, 1, 2, 4),
    "stack": range(1, 4),
    "need": range(6),
    "risk": range(-1, 4),
    "bidder_need": range(5),
    "room": (1, 2, 3, 5),
    "waiting": range(3),
    "ones_margin": range(-8, 5, 2),
    "margin": range(-7, 5),
    "best_margin": range(-6, 5),
    "both_margins": range(-9, 6),
    "next_dice": (1, 2, 3),
    "dice": (1, 2, 3),
    "rivals": (1, 2, 3),
    "ones": range(3),
    "held": range(3),
    "best_need": range(3),
}
_HASH = np.random.default_rng(0).integers(1, 2**62, 64)


class Situations(NamedTuple):
    """Those of one moment. Options that come to the same move count as the first of them."""

    column: NDArray[np.int8]  # [situation]
    facts: NDArray[np.int8]  # [situation, the moment's fact]
    same: NDArray[np.int8]  # [situation, the moment's option] the first such, or NO_MOVE
    gain: Floats  # [situation, option]
    stiffness: Floats  # [situation]

    def at(self, places: NDArray[np.integer | np.bool_]) -> "Situations":
        return Situations._make(field[places] for field in self)

    def scaled(self, weight: float) -> "Situations":
        scale = np.float32(weight)
        return self._replace(gain=self.gain * scale, stiffness=self.stiffness * scale)


def pooled(parts: Sequence[Situations]) -> Situations:
    whole = Situations._make(np.concatenate(fields) for fields in zip(*parts, strict=True))
    _, first, group = np.unique(_keys(whole), return_index=True, return_inverse=True)
    sums = [np.bincount(group, own, len(first)) for own in (*whole.gain.T, whole.stiffness)]
    gain, stiffness = np.array(sums[:-1], np.float32).T, sums[-1].astype(np.float32)
    return whole.at(first)._replace(gain=gain, stiffness=stiffness)


def _keys(situations: Situations) -> NDArray[np.int64]:
    seen = np.column_stack(situations[:3])
    return np.asarray(seen @ _HASH[: seen.shape[1]])


def fits(card: Card, rule: Rule, situations: Situations) -> NDArray[np.bool_]:
    """Whether its conditions hold and its move is legal."""
    moment = card.words.moments[rule.moment]
    found = situations.same[:, list(moment.options).index(rule.option)] != NO_MOVE
    for fact, low, high in rule.conditions:
        values = situations.facts[:, moment.facts.index(fact)]
        found &= (low <= values) & (values <= high)
    return np.asarray(found)


def decisions(
    card: Card, rules: Sequence[Rule], situations: Situations
) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """[situation, roll] the option that is taken, and the place of the rule that says so."""
    options = list(card.words.moments[rules[0].moment].options)
    last_resort = (situations.same != NO_MOVE).argmax(axis=1).astype(np.int8)
    taken = np.repeat(last_resort[None], DIE, axis=0)
    places, faces = np.full_like(taken, len(rules)), np.arange(DIE, dtype=np.int8)[:, None]
    for place, rule in reversed(list(enumerate(rules))):
        rolls = np.array(rule.rolls, np.int8)[situations.column] * fits(card, rule, situations)
        np.copyto(taken, situations.same[:, options.index(rule.option)], where=faces < rolls)
        np.copyto(places, place, where=faces < rolls)
    return taken.T, places.T


def taught(card: Card, moment: str, replay: Replay) -> Situations:
    """From a teacher's matches, for each match."""
    situations, played, _ = _choices(card, moment, replay)
    situations.gain[np.arange(len(played)), played] = 2
    situations.stiffness[:] = 1
    return situations.scaled(1 / len(replay.won))


def tried(card: Card, slip: float, replay: Replay) -> dict[str, Situations]:
    """From the card's own matches, in chances of winning one. It must slip into every option."""
    found, advantages = {}, _advantages(replay)
    ratios = np.ones(len(replay.choices))  # of a move's chance without slips to that with them
    for moment in card.words.moments:
        situations, played, places = _choices(card, moment, replay)
        taken, same = decisions(card, card.section(moment), situations)[0], situations.same
        slipped = (same == played[:, None]).sum(axis=1) / (same != NO_MOVE).sum(axis=1)
        meant = (taken == played[:, None]).mean(axis=1)
        chance = slip * slipped + (1 - slip) * meant
        ratios[places], found[moment] = meant / chance, (situations, played, places, chance)
    # A move is judged by how the card would go on, so a later slip in the round voids its result.
    later, goes_on = np.ones(len(ratios)), np.append(np.diff(replay.round_of) == 0, False)
    for _ in range(_LONGEST_ROUND):
        later = np.where(goes_on, np.roll(later * ratios, -1), 1.0)
    for situations, played, places, chance in found.values():
        advantage = advantages[replay.round_of[places]]
        advantage -= _baseline(situations, advantage, later[places] * ratios[places])
        situations.gain[np.arange(len(played)), played] = advantage * later[places] / chance
    return {moment: own[0].scaled(1 / len(replay.won)) for moment, own in found.items()}


def _baseline(situations: Situations, advantage: Any, weights: Any) -> Any:
    """What the card expects there. It takes out noise, and whatever it is, adds no bias."""
    inputs = np.column_stack([situations.facts, np.ones(len(advantage))])
    weighed = inputs.T * weights
    return inputs @ np.linalg.solve(weighed @ inputs + np.eye(len(weighed)), weighed @ advantage)


def _choices(
    card: Card, name: str, replay: Replay
) -> tuple[Situations, NDArray[np.int64], NDArray[np.int64]]:
    """Each one apart, the option that is nearest to the move made, and its place in the replay."""
    moment, facts = card.words.moments[name], card.words.facts
    is_wanted = replay.choices[:, MOMENT] == moment.number
    rows = replay.choices[is_wanted]
    moves = rows[:, [MOVES + option.number for option in moment.options.values()]]
    same = (moves[:, :, None] == moves[:, None, :]).argmax(axis=2)
    situations = Situations(
        (np.searchsorted(card.columns, rows[:, SIZE], "right") - 1).astype(np.int8),
        np.column_stack(
            [_rounded(fact, rows[:, FACTS + facts[fact].number]) for fact in moment.facts]
        ),
        np.where(moves == NO_MOVE, NO_MOVE, same).astype(np.int8),
        np.zeros(moves.shape, np.float32),
        np.zeros(len(rows), np.float32),
    )
    distances = np.where(moves == NO_MOVE, 999, abs(moves - rows[:, [PLAYED]]))
    return situations, distances.argmin(axis=1), np.flatnonzero(is_wanted)


def _rounded(fact: str, values: NDArray[np.int16]) -> NDArray[np.int8]:
    """Down, to the values at which a rule may draw its line."""
    steps = np.array(_STEPS.get(fact, range(-12, 13)), np.int8)
    return np.asarray(steps[(np.searchsorted(steps, values, "right") - 1).clip(0)])


def _advantages(replay: Replay) -> NDArray[np.float64]:
    """[round] how much it changed the chance of winning, by a logistic fit to the standings."""
    inputs, won = replay.standings, replay.won[replay.match_of]
    stride = 1 + len(won) // _MOST_STANDINGS
    sample, weights = inputs[::stride], np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-sample @ weights))
        curvature = (sample.T * chances * (1 - chances)) @ sample + np.eye(len(weights))
        weights += np.linalg.solve(curvature, sample.T @ (won[::stride] - chances) - weights)
    values = 1 / (1 + np.exp(-inputs @ weights))
    goes_on = np.append(np.diff(replay.match_of) == 0, False)
    advantages = change = np.where(goes_on, np.roll(values, -1), won) - values
    for _ in range(4):
        advantages = change + _TRACE * goes_on * np.roll(advantages, -1)
    return np.asarray(advantages)
