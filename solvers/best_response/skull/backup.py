"""One step of every match: expand all its public children, back their values up, and draw one."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.ranges import bayes, fill_strategy, ranges_at
from bluffkit.rules import skull
from bluffkit.rules.public import IMPOSSIBLE
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.public import MAX_OUTCOMES, SHOWS_SKULL
from bluffkit.rules.skull.straying import low_action
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.best_response.skull.inputs import describe, input_count
from bluffkit.solvers.best_response.skull.matches import (
    Matches,
    begin,
    copy_row,
    is_decided,
    memory_of,
    pass_hidden_moves,
    position_of,
    see,
)

NO_CHOICE = -1
_GOES_ON = -1.0


class Children(NamedTuple):
    first: NDArray[np.int64]  # [row + 1]
    outcome: NDArray[np.int64]  # [child]
    chance: NDArray[np.float64]  # [child] as far as it depends on the rivals
    ends_round: NDArray[np.bool_]  # [child]
    result: NDArray[np.float64]  # [child] 1 or 0 once the attacker has won or lost
    inputs: NDArray[np.float32]  # [child, input]
    values: NDArray[np.float32]  # [child, secret] for the network to fill


class Attack(NamedTuple):
    matches: Matches
    children: Children
    secret: NDArray[np.int64]  # [row] the attacker's own
    possible: NDArray[np.int64]  # [row] a bit for each that it could have had
    stream: NDArray[np.int64]  # [row]
    to_play: NDArray[np.int64]  # [row] matches, the present one included
    correction: NDArray[np.float64]  # [row] less the luck that the network saw in this match
    scores: NDArray[np.float64]  # [row, 3] its finished matches, their scores, and the squares
    best: NDArray[np.int64]  # [secret] the action of each; this and the rest are scratch
    outcomes: NDArray[np.int64]
    strategy: NDArray[np.float64]  # [secret, action]
    worth: NDArray[np.float64]  # [action]


class Record(NamedTuple):
    """What a step leaves to learn from."""

    inputs: NDArray[np.float32]  # [row, input]
    target: NDArray[np.float32]  # [row, secret]
    is_possible: NDArray[np.float32]  # [row, secret]
    drawn: NDArray[np.float32]  # [row, secret] the drawn child's values
    trace: NDArray[np.float32]  # [row, secret, secret there] Retrace's truncated weights


def new_attack(matches: Matches) -> Attack:
    rows, width = len(matches.attacker) - 1, input_count(matches.inference.game.seats)
    most = rows * MAX_OUTCOMES
    children = Children(
        np.zeros(rows + 1, np.int64),
        np.zeros(most, np.int64),
        np.zeros(most),
        np.zeros(most, np.bool_),
        np.zeros(most),
        np.zeros((most, width), np.float32),
        np.zeros((most, skull.SECRETS), np.float32),
    )
    secret, possible, stream, to_play = np.zeros((4, rows), np.int64)
    return Attack(
        matches,
        children,
        secret,
        possible,
        stream,
        to_play,
        np.zeros(rows),
        np.zeros((rows, 3)),
        np.zeros(skull.SECRETS, np.int64),
        np.zeros(2 * MAX_OUTCOMES, np.int64),
        np.zeros((skull.SECRETS, skull.MAX_ACTIONS)),
        np.zeros(skull.MAX_ACTIONS),
    )


def new_records(attack: Attack, steps: int) -> Record:
    """Every array has the step as its first axis."""
    tails = attack.children.inputs.shape[1:], *[(skull.SECRETS,)] * 3, (skull.SECRETS,) * 2
    return Record._make(np.zeros((steps, len(attack.secret), *tail), np.float32) for tail in tails)


@kernel
def expand(attack: Attack, seen: NDArray[np.int64]) -> int:
    """Returns the number of children. A row with no possible secret begins a match.

    To follow a real match instead, the first row is told all the outcomes `seen` in it.
    """
    matches, children, at = attack.matches, attack.children, borrow(attack.matches)
    count, trial = 0, len(attack.secret)
    for row in range(len(attack.secret)):
        if attack.to_play[row] and not attack.possible[row]:
            begin(matches, row)
            attack.secret[row], attack.possible[row] = skull.IN_HAND, 1 << skull.IN_HAND
            for outcome in seen:
                see(at, row, outcome)
            pass_hidden_moves(at, row)
        state, attacker = position_of(matches, row), matches.attacker[row]
        ranges = ranges_at(matches.ranges, row)
        if attack.to_play[row] and skull.mover(state) != attacker:
            fill_strategy(
                matches.inference, state, memory_of(matches, row), ranges, attack.strategy
            )
        listed = matches.inference.game.list_outcomes(state, attack.outcomes)
        for outcome in attack.outcomes[: listed if attack.to_play[row] else 0]:
            chance = _rivals_chance(attack, row, state, outcome)
            if chance > 0:
                copy_row(matches, row, trial)
                children.outcome[count], children.chance[count] = outcome, chance
                children.ends_round[count] = see(at, trial, outcome) | pass_hidden_moves(at, trial)
                children.result[count] = _describe(at, trial, children.inputs[count])
                count += 1
        children.first[row + 1] = count
    return count


@step
def _rivals_chance(attack: Attack, row: int, state: Position, outcome: int) -> float:
    (game, _, _, _, _, updated, _), chance = attack.matches.inference, 1.0
    for seat in range(game.seats):
        is_told = seat == game.mover(state) or outcome % SHOWS_SKULL == skull.TURN + seat
        if is_told and seat != attack.matches.attacker[row]:
            weights = attack.matches.ranges.weights[row, seat]
            chance *= bayes(game, state, outcome, seat, attack.strategy, weights, updated)
    return chance


@routine
def _describe(at: Borrowed[Matches], row: int, inputs: NDArray[np.float32]) -> float:
    """Returns the result, if there is one."""
    matches = value_at(at)
    state, attacker = position_of(matches, row), matches.attacker[row]
    if is_decided(state, attacker):
        return 1.0 if skull.is_won(state.standing) and state.standing.starter == attacker else 0.0
    policy: Any = matches.inference.policy
    describe(policy, state, memory_of(matches, row), matches.ranges.weights[row], attacker, inputs)
    return _GOES_ON


@kernel
def back_up(attack: Attack, record: Record, exploring: float) -> None:
    """Once the children have their values. The attacker moves at random with this chance."""
    matches, children = attack.matches, attack.children
    at, own = borrow(matches), borrow(attack)
    for child in range(children.first[-1]):
        for secret in range(skull.SECRETS if children.result[child] != _GOES_ON else 0):
            children.values[child, secret] = children.result[child]
    for row in range(len(attack.secret)):
        if not attack.to_play[row]:
            continue
        _describe(at, row, record.inputs[row])
        for secret in range(skull.SECRETS):
            record.is_possible[row, secret] = attack.possible[row] >> secret & 1
            if record.is_possible[row, secret]:
                record.target[row, secret] = _value(own, row, secret)
        attack.stream[row] = mix(attack.stream[row], 0)
        held = attack.secret[row]
        child, chance, attack.secret[row] = _draw_child(own, row, exploring)
        attack.correction[row] += (
            record.target[row, held] - children.values[child, attack.secret[row]]
        )
        _leave_trace(own, record, row, child, chance)
        if children.result[child] == _GOES_ON:
            see(at, row, children.outcome[child])
            pass_hidden_moves(at, row)
        else:
            score = children.result[child] + attack.correction[row]
            for power in range(3):
                attack.scores[row, power] += score**power
            attack.to_play[row] -= 1
            attack.possible[row], attack.correction[row] = 0, 0.0


@step
def _actions(attack: Attack, row: int, state: Position, child: int) -> range:
    """The attacker's own that lead to the child. A rival's all count as one."""
    actions = attack.matches.inference.game.actions_behind(state, attack.children.outcome[child])
    is_own = skull.mover(state) == attack.matches.attacker[row]
    return range(actions.start, actions.stop if is_own else actions.start + 1)


@step
def _edge(
    attack: Attack, row: int, state: Position, child: int, action: int, secret: int
) -> tuple[float, int]:
    """The child's chance for this secret, given any choice of the action, and the secret there."""
    game, attacker = attack.matches.inference.game, attack.matches.attacker[row]
    after = game.secret_after(state, attack.children.outcome[child], action, attacker, secret)
    if after == IMPOSSIBLE:
        return 0.0, secret
    own = game.chance_of(state, secret, action) if skull.mover(state) == attacker else 1.0
    if attack.children.ends_round[child] and after != skull.NO_SKULL:
        after = skull.IN_HAND
    return own * attack.children.chance[child], after


@routine
def _value(own: Borrowed[Attack], row: int, secret: int) -> float:
    """The best action's at the attacker's choice, which it leaves in `best`, or else the mean."""
    attack = value_at(own)
    state, game, worth = (
        position_of(attack.matches, row),
        attack.matches.inference.game,
        attack.worth,
    )
    mean, best = 0.0, NO_CHOICE
    for action in range(len(worth)):
        worth[action] = 0.0
    for child in range(attack.children.first[row], attack.children.first[row + 1]):
        for action in _actions(attack, row, state, child):
            chance, after = _edge(attack, row, state, child, action, secret)
            if chance > 0:
                worth[action] += chance * attack.children.values[child, after]
                mean += chance * attack.children.values[child, after]
                if best == NO_CHOICE or worth[action] > worth[best]:
                    best = action
    is_choice = skull.mover(state) == attack.matches.attacker[row] and game.is_choice(state)
    attack.best[secret] = best if is_choice else NO_CHOICE
    return float(worth[best]) if is_choice else mean


@routine
def _draw_child(own: Borrowed[Attack], row: int, exploring: float) -> tuple[int, float, int]:
    """The child, the chance that it had, and the attacker's secret there."""
    attack = value_at(own)
    state, secret, stream = position_of(attack.matches, row), attack.secret[row], attack.stream[row]
    chosen, left, found = attack.best[secret], draw(stream, 1), (0, 0.0, 0)
    if chosen != NO_CHOICE and draw(stream, 2) < exploring:
        chosen = low_action(skull.legal_actions(state, secret), mix(stream, 3))
    for child in range(attack.children.first[row], attack.children.first[row + 1]):
        for action in _actions(attack, row, state, child):
            chance, after = _edge(attack, row, state, child, action, secret)
            if chosen in (NO_CHOICE, action) and chance > 0 and left >= 0:
                found, left = (child, chance, after), left - chance
    return found


@routine
def _leave_trace(own: Borrowed[Attack], record: Record, row: int, child: int, drawn: float) -> None:
    """Also note which secrets the attacker could have at the child."""
    attack = value_at(own)
    state, possible, children = position_of(attack.matches, row), 0, attack.children
    for secret in range(skull.SECRETS):
        record.drawn[row, secret] = children.values[child, secret]
        for after in range(skull.SECRETS):
            record.trace[row, secret, after] = 0
        for action in _actions(attack, row, state, child):
            chance, after = _edge(attack, row, state, child, action, secret)
            if record.is_possible[row, secret] and chance > 0:
                possible |= 1 << after
                if (
                    attack.best[secret] in (NO_CHOICE, action)
                    and children.result[child] == _GOES_ON
                ):
                    is_only_child = children.first[row + 1] - children.first[row] == 1
                    record.trace[row, secret, after] += (
                        chance if is_only_child else min(chance / drawn, 1.0)
                    )
    attack.possible[row] = possible
