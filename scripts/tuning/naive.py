"""Train the network with which `search` plays naive players, by actor and critic.

Its rivals are Skull bots, with some of the traits of `counter` drawn afresh at every table.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, by_depth, policy_output
from bluffkit.players.skull.bot import NO_HABIT
from bluffkit.players.skull.policy import FRESH, SkullBotPolicy
from bluffkit.players.skull.traits import PRESETS, Traits
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.networks.layers import (
    Layers,
    Matrix,
    backward,
    forward,
    new_layers,
    own_threads,
)
from bluffkit.runtime.networks.mlp import chances_of
from bluffkit.runtime.networks.optimisers import Soap
from bluffkit.runtime.networks.panels import Panels, to_panels
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.search.lookahead import Buffers, new_buffers
from bluffkit.solvers.search.naive import (
    HIDDEN,
    INPUTS,
    Evidence,
    answer_naive,
    evidence_after,
    new_naive_network,
    no_evidence,
)

UPDATES = 1_400
_SIZES = 3, 4, 5, 6, 6  # of the pools
_TABLES, _MATCHES = 16, 6  # of each pool in an update, and at each of those
_ROOM = 1000 * _MATCHES  # decisions. A match has at most 30 rounds, and a round 29 for one seat
_RATE, _ENTROPY, _TRACE = 2e-3, 0.006, 0.8  # the last is λ in GAE (Schulman et al. 2016)
_POOL, _LASTING, _EASING = 400, 6, 0.3  # tables, the visits that are averaged, and a least share
_DRAWN = 0.1, 0.7  # the share of a table's traits that are drawn, at least and at most
_GOES_ON = -1.0


class _Decisions(NamedTuple):
    inputs: Matrix  # [decision, input]
    chances: Matrix  # [decision, policy output]
    chosen: NDArray[np.int64]  # a policy output
    secret: NDArray[np.int64]  # as the critic's output
    result: NDArray[np.float64]  # 1 or 0 for the last in a match


class _Hero(NamedTuple):
    network: Panels
    buffers: Buffers
    decisions: _Decisions


class Pool:
    """Tables of bots. The hard ones are met most, so that it learns no trick that fails there."""

    def __init__(self, players: int, seed: int) -> None:
        self._game = SkullRules(players=players).public_game()
        self._draws = np.random.default_rng(seed)
        self.tables = [self._random_table() for _ in range(_POOL)]
        self.shares = np.ones(_POOL)  # what it has lately won at each, times a fair share

    def _random_table(self) -> tuple[SkullBotPolicy, ...]:
        """Half are all of one kind. Wholly random traits would be too easy to beat."""
        draws = self._draws
        shape = 1 if draws.random() < 0.5 else skull.MAX_PLAYERS, len(Traits._fields)
        is_drawn = draws.random(shape) < draws.uniform(*_DRAWN)
        traits = np.where(is_drawn, draws.beta(0.4, 0.4, shape), PRESETS["counter"])
        bots = [SkullBotPolicy(Traits(*row), skull.MAX_DISCS) for row in traits.tolist()]
        return tuple(bots * (skull.MAX_PLAYERS // len(bots)))

    def practise(self, network: Panels) -> _Decisions:
        room, game, scratch, count = _TABLES * _ROOM, self._game, new_mix(compiled=True), 0
        decisions = _Decisions(
            np.empty((room, INPUTS), np.float32),
            np.empty((room, POLICY_OUTPUTS), np.float32),
            np.zeros(room, np.int64),
            np.zeros(room, np.int64),
            np.full(room, _GOES_ON),
        )
        hero = _Hero(network, new_buffers(network), decisions)
        privates, weights = np.zeros(game.seats, np.int64), (self.shares + _EASING) ** -2
        for table in self._draws.choice(len(weights), _TABLES, p=weights / weights.sum()):
            first, stream = count, int(self._draws.integers(2**62))
            count = _play(game, hero, self.tables[table], privates, scratch, stream, count)
            share = np.count_nonzero(decisions.result[first:count] == 1) * game.seats / _MATCHES
            self.shares[table] += (share - self.shares[table]) / _LASTING
        return _Decisions._make(array[:count] for array in decisions)


def train_naive(updates: int, workers: Workers, progress: Progress) -> list[Matrix]:
    actor, critic = new_naive_network(0), new_layers((INPUTS, *HIDDEN, skull.SECRETS), 1, -1.0)
    optimisers = [Soap(layer) for layer in (*actor, *critic)]
    pools = [Pool(players, seed) for seed, players in enumerate(_SIZES)]
    with own_threads():
        for done in range(updates):
            progress("Training", "against naive players", done / updates)
            job = functools.partial(_slopes, actor, critic, to_panels(actor))
            slopes = zip(*workers.map(job, pools), strict=True)
            rate = _RATE * min((done + 1) / 30, 1 - done / updates)
            for layer, parts, own in zip((*actor, *critic), slopes, optimisers, strict=True):
                own.descend(layer, np.mean(parts, axis=0), rate, done)
    return actor


def _slopes(actor: Layers, critic: Layers, network: Panels, pool: Pool) -> list[Matrix]:
    inputs, chances, chosen, secret, result = pool.practise(network)
    acting, judging, rows = forward(actor, inputs), forward(critic, inputs), np.arange(len(inputs))
    advantages = chances_of(judging[-1][rows, secret])
    _replace_with_advantages(advantages, result)
    value_errors = np.zeros_like(judging[-1])
    value_errors[rows, secret] = -advantages
    surprise = -np.log(chances + 1e-9)
    bonus = _ENTROPY * (surprise - (chances * surprise).sum(axis=1, keepdims=True))
    policy_errors: Matrix = chances * (advantages[:, None] - bonus)
    policy_errors[rows, chosen] -= advantages
    slopes = *backward(actor, acting, policy_errors), *backward(critic, judging, value_errors)
    return [slope / np.float32(len(rows)) for slope in slopes]


@kernel
def _replace_with_advantages(values: Matrix, result: NDArray[np.float64]) -> None:
    target = 0.0
    for row in range(len(values) - 1, -1, -1):
        target = target if result[row] == _GOES_ON else result[row]
        value = values[row]
        values[row], target = target - value, value + _TRACE * (target - value)


@kernel
def _play(
    game: PublicSkull,
    hero: _Hero,
    bots: tuple[SkullBotPolicy, ...],
    privates: NDArray[np.int64],
    scratch: Mix,
    stream: int,
    count: int,
) -> int:
    """Given how many decisions there are, returns how many there are after some more matches."""
    for _ in range(_MATCHES):
        state, secrets, seen, seat = game.opening(), 0, FRESH, int(draw(stream, 2) * game.seats)
        evidence = no_evidence(game, state)
        for other in range(game.seats):
            privates[other] = NO_HABIT
        while tally.count(state.standing.discs, seat) and not skull.is_won(state.standing):
            stream, secret = mix(stream, 0), tally.count(secrets, state.seat)
            if state.phase == skull.LOSING:
                action = skull.disc_lost(state, secrets, draw(stream, 1))
            elif state.seat == seat:
                action = _choose(game, hero, state, evidence, secret, draw(stream, 1), count)
                count += hero.buffers.nodes[0].action_count > 1
            else:
                bot, private = bots[state.seat], privates[state.seat]
                listed, _ = bot.list_moves(state, seen, private, secret, scratch)
                action = scratch.moves[pick(scratch.chances, listed, draw(stream, 1))]
            after, kept = skull.after(state, secrets, action)
            seen = bots[0].remember(seen, state, after)
            evidence = evidence_after(evidence, state, after)
            if after.phase >= skull.SUCCEEDED:
                for other in range(game.seats):
                    bot, laid, now = (
                        bots[other],
                        tally.count(secrets, other),
                        tally.count(kept, other),
                    )
                    bot.list_privates(after, seen, privates[other], other, laid, now, scratch)
                    privates[other] = scratch.moves[0]
                after, kept = skull.opening(skull.standing_after(after)), skull.picked_up(kept)
            state, secrets = after, kept
        has_won = skull.is_won(state.standing) and state.standing.starter == seat
        hero.decisions.result[count - 1] = has_won
    return count


@step
def _choose(
    game: PublicSkull,
    hero: _Hero,
    state: Position,
    evidence: Evidence,
    secret: int,
    drawn: float,
    row: int,
) -> int:
    """The hero's action, which is noted in this row of its decisions."""
    network, buffers, decisions = hero
    answer_naive(game, network, buffers, state, evidence, secret)
    node, chances = buffers.nodes[0], buffers.naive_answer
    chosen = pick(chances, node.actions[node.action_count - 1] + 1, drawn)
    for unit in range(INPUTS):
        decisions.inputs[row, unit] = buffers.activations.values[0, unit]
    for output in range(POLICY_OUTPUTS):
        decisions.chances[row, output] = 0.0
    for action in node.actions[: node.action_count]:
        decisions.chances[row, policy_output(state, secret, action)] = chances[action]
    decisions.chosen[row] = policy_output(state, secret, chosen)
    decisions.secret[row] = by_depth(state, state.seat, secret)
    return chosen
