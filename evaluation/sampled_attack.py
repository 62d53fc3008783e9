"""Attack a player that can only be sampled: watch it, attack a model of it, then really play it."""

import math
from typing import Any

import pyspiel

from bluffkit.evaluation.matches import play
from bluffkit.evaluation.openspiel_matches import play_through_openspiel
from bluffkit.evaluation.score import Score
from bluffkit.players.player import Player
from bluffkit.players.resolving import honest_bots, resolve_players
from bluffkit.players.sampling import SamplingBot
from bluffkit.policies.fitting import Decision
from bluffkit.rules.parameters import Rules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.networks.layers import own_threads
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import (
    SCORING,
    Attacker,
    measurement_of_attack,
    new_attacker,
    usual_matches,
)
from bluffkit.solvers.engine import Deviation, Measurement, never

_DECISIONS, _MATCHES = 60_000, 1_000  # to watch and to score on, at the usual effort
_LEAST_EFFORT = 0.1
_MODEL_EFFORT = 0.25  # of the attacker's; more would only learn the model's errors
_WATCHING = 2**62  # a seed that no score uses


def model_of(
    game: pyspiel.Game, rules: Rules, subject: Player, effort: float, progress: Progress
) -> Any:
    """A `Policy`, fitted to how it plays against bots that stray."""
    model, first_match, seats = rules.spec.model, rules.first_match(), rules.players
    decisions, wanted = list[Decision](), math.ceil(_DECISIONS * max(effort, _LEAST_EFFORT))
    guides = resolve_players(honest_bots(rules), game)
    strayer = Player("", lambda seat, seed: _Strayer(guides, seat, seed))

    def watch(_: Score, state: pyspiel.State, seated: list[int], action: int) -> None:
        if not state.is_chance_node() and seated[state.current_player()]:
            decisions.append(model.decision_in(match_at(state, first_match), action))

    table, played = [strayer, *[subject] * (seats - 1)], 0
    while len(decisions) < wanted and played < wanted:  # it may seldom get a turn
        progress(f"Watching {subject.name}", f"{len(decisions):,} moves", len(decisions) / wanted)
        score = Score.zero(seats, 0)
        play_through_openspiel(game, table, _WATCHING, played, played + seats, score, watch)
        played += seats
    return model.fit(rules, decisions)


def attack_by_sampling(
    game: pyspiel.Game,
    rules: Rules,
    subject: Player,
    matches: int | None,
    workers: Workers,
    progress: Progress,
) -> Measurement:
    """A poor model only weakens the attack, since the score is from matches with the player."""
    usual = usual_matches(rules)
    effort, matches = (matches or usual) / usual, matches or math.ceil(_MODEL_EFFORT * usual)
    attacker = new_attacker(
        rules, model_of(game, rules, subject, effort, progress), matches, workers
    )
    games = rules.players * math.ceil(_MATCHES * min(max(effort, _LEAST_EFFORT), 4) / rules.players)
    with own_threads():
        attacker.train(progress, never)
        table = [as_player(attacker), *[subject] * (rules.players - 1)]
        found = play(game, table, games, 0, workers, lambda _, *rest: progress(SCORING, *rest))
    rate, interval = found.players[0].win_rate, found.players[0].ci95
    deviation = Deviation(rate, interval, rules.fair_share, matches, games, modelled=True)
    return measurement_of_attack(rules, deviation, effort)


def as_player(attacker: Attacker) -> Player:
    """For matches through OpenSpiel, once it is trained."""
    return Player("attacker", lambda seat, seed: _AttackerBot(attacker, seed))


class _AttackerBot(SamplingBot):
    def __init__(self, attacker: Attacker, seed: int) -> None:
        super().__init__(seed)
        self._attacker, self._first_match = attacker, attacker.rules.first_match()

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        return {self._attacker.action(match_at(state, self._first_match)): 1.0}


class _Strayer(SamplingBot):
    """One of these bots for a match, which makes some share of its moves at random."""

    def __init__(self, guides: list[Player], seat: int, seed: int) -> None:
        super().__init__(seed)
        self._guide = self._draws.choice(guides).new_bot(seat, seed)
        self._wildness = self._draws.random() ** 2

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        if self._draws.random() >= self._wildness:
            return {self._guide.step(state): 1.0}
        return {action: 1 / rank for rank, action in enumerate(state.legal_actions(), 1)}
