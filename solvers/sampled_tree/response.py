"""A lower bound on exploitability: what seats that were trained against a policy really gain."""

import math
import random
import statistics
import time

import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.games.checks import draw_outcome, playing
from bluffkit.games.keys import keyings_of
from bluffkit.games.names import short_name
from bluffkit.policies.table import Bounds
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.progress import Progress
from bluffkit.solvers.engine import UNMEASURED, Measurement, Stop, never
from bluffkit.solvers.regret import RULES
from bluffkit.solvers.sampled_tree.sampler import Fixed, Sampler, draw, usual_iterations

DEVIATOR_SHARE = 0.15  # its iterations, for each of a solve's
_FEWEST_DEALS, _MOST_DEALS = 200, 20_000
_EVIDENCE = 8  # updates to a row, before the deviator follows it rather than the policy
_MARGIN = 1.96  # standard errors
_NOBODY = -1


def sampled_bound(
    game: pyspiel.Game, policy: Policy, iterations: int | None, progress: Progress
) -> Measurement:
    """For `exploit`, in a game that need not be small enough to walk."""

    def chances(state: pyspiel.State, _: int) -> dict[int, float]:
        return dict(policy.action_probabilities(state))

    keying = getattr(policy, "keying", None) or keyings_of(game)[-1]
    with playing(short_name(game)):
        return attack(game, keying, chances, iterations or _usual_training(game), 1, progress)


def _usual_training(game: pyspiel.Game) -> int:
    return math.ceil(DEVIATOR_SHARE * usual_iterations(game))


def attack(
    game: pyspiel.Game,
    keying: str,
    policy: Fixed,
    iterations: int,
    seed: int,
    progress: Progress,
    stop: Stop = never,
    seconds: float = math.inf,
) -> Measurement:
    """The seats' mean gain in fresh games, less a margin for luck, in about so many seconds."""
    deviator, started = Sampler(game, keying, RULES["cfr"], seed, policy), time.monotonic()
    while deviator.iterations < iterations and not stop():
        deviator.iterate()
        done = deviator.iterations
        progress(
            "Training the attacker", f"{done:,} of {iterations:,} iterations", done / iterations
        )
        if time.monotonic() > started + seconds / 2:
            break
    found = UNMEASURED._replace(effort=deviator.iterations / _usual_training(game))
    if all(row.updates < _EVIDENCE for rows in deviator.rows for row in rows.values()):
        return found  # it would never depart from the policy

    def returns(deal: int, seat: int) -> list[float]:
        # Chance has a stream of its own, so that each play of a deal has much the same luck.
        luck, draws = (random.Random(f"{seed} {deal} {use}") for use in ("chance", "moves"))
        state = game.new_initial_state()
        while (player := state.current_player()) != TERMINAL:
            if player == CHANCE:
                state.apply_action(draw_outcome(state, luck))
                continue
            action = draw(policy(state, player), draws)
            row = deviator.rows[seat].get(deviator.key_of(state, seat)) if player == seat else None
            if row is not None and row.updates >= _EVIDENCE:
                action = row.actions[row.regret.index(max(row.regret))]
            state.apply_action(action)
        return list(state.returns())

    gains, deals = list[float](), min(max(iterations, _FEWEST_DEALS), _MOST_DEALS)
    for deal in range(deals):
        if stop():
            return UNMEASURED
        if deal >= _FEWEST_DEALS and time.monotonic() > started + seconds:
            break
        progress("Scoring the attacker", f"{deal:,} of {deals:,} deals", deal / deals)
        usual = enumerate(returns(deal, _NOBODY))
        gains.append(statistics.fmean(returns(deal, seat)[seat] - own for seat, own in usual))
    gain = statistics.fmean(gains) - _MARGIN * statistics.stdev(gains) / math.sqrt(len(gains))
    return found._replace(exploitability=Bounds(max(gain, 0.0), None))
