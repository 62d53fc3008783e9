"""A true lower bound on a `batch_policy` in heads-up dice, from its own chances.

Each round is answered for one past. Real matches then show whether the policy ever plays otherwise
for another. If it seldom does, the figure that was worked out holds but for that chance; if it
often does, the matches themselves are the measure.
"""

import functools
import random
from typing import Any

import numpy as np
import pyspiel

from bluffkit.evaluation.attack import Attack
from bluffkit.policies.batches import BatchPolicy
from bluffkit.rules import dice
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.intervals import wilson
from bluffkit.solvers.best_response.attacker import SCORING, measurement_of_attack, usual_matches
from bluffkit.solvers.best_response.heads_up_dice.batched import RoundResponse
from bluffkit.solvers.engine import Deviation, Measurement

_LEAST_REACH, _MATCHES = 1e-4, 2_000  # at the usual effort
_SAME = 1e-4  # of two chances, as a float32 network gives them in batches of other sizes


def can_attack(rules: Rules, policy: object) -> bool:
    """Under these rules a round has one call, one loser, and a wild face that stays."""
    if not (isinstance(policy, BatchPolicy) and isinstance(rules, DiceRules)):
        return False
    ladder = rules.start.ladder
    is_plain = ladder.calls == 1 and not (
        dice.has_varied_losses(ladder) or dice.fleeting_wild(ladder)
    )
    return rules.players == 2 and is_plain


def attack_batches(attack: Attack, rules: Any) -> Measurement:
    game, subject, matches, _, progress = attack
    policy, effort = (
        subject.required_policy(),
        (matches or usual_matches(rules)) / usual_matches(rules),
    )
    starts, responses = _round_starts(game), {}
    for number, (opening, state) in enumerate(starts.items()):
        progress("Taking best responses", f"{number} of {len(starts)} rounds", number / len(starts))
        for seat in range(2):
            responses[opening, seat] = RoundResponse(policy, state, seat, _LEAST_REACH / effort)

    @functools.cache
    def chance(opening: dice.Position, seat: int) -> float:
        def after(loser: int) -> float:
            following = showdowns.after_round(opening, loser)
            is_over = rules.single_round or dice.is_won(following)
            return float(loser != seat) if is_over else chance(following, seat)

        wins = responses[opening, seat].chance
        return wins * after(1 - seat) + (1 - wins) * after(seat)

    games, played = 2 * max(round(_MATCHES * min(effort, 10) / 2), 100), np.zeros(2)
    for number in range(games):
        progress(SCORING, f"{number:,} matches", number / games)
        played += _play(game, policy, responses, number % 2, random.Random(number))
    (won, strayed), planned = (
        played / games,
        np.mean([chance(rules.start, seat) for seat in (0, 1)]),
    )
    doubt = wilson(strayed, games)[1]
    rate, interval = won, wilson(won, games)
    if planned - doubt > interval[0]:
        rate, interval = planned, (planned - doubt, min(planned + doubt, 1.0))
    found = Deviation(float(rate), (float(interval[0]), float(interval[1])), 0.5, 0, games)
    return measurement_of_attack(rules, found, effort)


def _round_starts(game: pyspiel.Game) -> dict[dice.Position, pyspiel.State]:
    """A state at the first move of each round that can come up, with the shortest of pasts."""
    draws, starts, waiting = random.Random(0), {}, [game.new_initial_state()]
    while waiting:
        before = waiting.pop()
        if before.is_terminal() or (state := _rolled(before, draws)).match.position in starts:
            continue
        starts[state.match.position], by_loser = state, dict[int, pyspiel.State]()
        while len(by_loser) < 2:
            state = _rolled(before, draws)
            state.apply_action(draws.choice(state.legal_actions()))
            match, call = state.match, dice.challenge(state.match.position.ladder)
            ending = showdowns.showdown(match.position, call, sum(match.hands))
            by_loser[ending] = state.child(match.action_of_move(call))
        waiting += by_loser.values()
    return starts


def _rolled(state: pyspiel.State, draws: random.Random) -> pyspiel.State:
    state = state.clone()
    while state.is_chance_node():
        state.apply_action(draws.choice(state.legal_actions()))
    return state


def _play(
    game: pyspiel.Game, policy: Any, responses: Any, seat: int, draws: random.Random
) -> tuple[bool, bool]:
    """Whether the response won, and whether the policy ever played otherwise than it expected."""
    state, has_strayed = _rolled(game.new_initial_state(), draws), False
    while not state.is_terminal():
        match = state.match
        response, line = (
            responses[match.opening, seat],
            tuple(map(match.move_of_action, match.bids)),
        )
        hand, call = hand_index(match.hands[match.turn]), dice.challenge(match.position.ladder)
        if match.turn == seat:
            move = response.choices[line][hand] if line in response.choices else call
            action = match.action_of_move(int(move))
        else:
            chances = policy.action_probabilities(state)
            hands, rows = response.expected.get(line, (np.zeros(0), np.zeros((0, call + 1))))
            real = [chances.get(match.action_of_move(move), 0.0) for move in range(call + 1)]
            has_strayed |= not (np.abs(rows[hands == hand] - real).max(axis=1) < _SAME).any()
            (action,) = draws.choices(list(chances), list(chances.values()))
        state.apply_action(action)
        state = _rolled(state, draws)
    return state.returns()[seat] > 0, has_strayed
