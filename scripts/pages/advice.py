"""How well the spot solver solves, how quickly, and what following its advice wins."""

import itertools
import random
from typing import Any

import numpy as np
import pyspiel

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.play.assumptions import USUAL_TRUST
from bluffkit.players.people.family import PERSON
from bluffkit.players.people.learning import begin, no_evidence
from bluffkit.players.rivals import Line, Rivals, follow, root_of
from bluffkit.players.sampling import SamplingBot
from bluffkit.players.shark.seats import new_shark, show_match
from bluffkit.policies.solved import table_for
from bluffkit.rules import tally
from bluffkit.solvers.spot.solving import QUICK, Effort, Root, solve
from pages.common import SEED


def left_in(match: Any) -> int:
    position = match.now.position.standing.discs if hasattr(match, "now") else match.position.dice
    return tally.occupied(position)


def spots_among_people(name: str, count: int, seed: int = SEED) -> list[Any]:
    """Matches, each at a choice with three or more left."""
    game, draws, found = load_game(name), random.Random(seed), list[Any]()
    while len(found) < 10 * count:
        state = game.new_initial_state()
        seats = range(game.num_players())
        bots = [bluffkit.make_bot(game, PERSON, seat, draws.getrandbits(40)) for seat in seats]
        while not state.is_terminal() and left_in(state.match) > 2:
            if state.is_chance_node():
                state.apply_action(draws.choices(*zip(*state.chance_outcomes(), strict=True))[0])
                continue
            found += [state.match] * (len(state.legal_actions()) > 1)
            state.apply_action(bots[state.current_player()].step(state))
    return draws.sample(found, count)


def root_at(match: Any, trust: float) -> Root:
    table, line = table_for(match.rules), Line(*match.rules.spec.shark.line_in(match))
    return root_of(table, line, follow(table, line), Rivals(PERSON, trust))


class Advised(SamplingBot):
    """It follows the default advice, and with two left plays `solved`."""

    def __init__(self, game: pyspiel.Game, seed: int, effort: Effort, trust: float) -> None:
        super().__init__(seed)
        self._effort, self._rivals, self._seen = effort, Rivals(PERSON, trust), 0
        self._solved, rules = (
            bluffkit.make_policy(game, "solved"),
            game.new_initial_state().match.rules,
        )
        self._shark = new_shark(rules)
        begin(self._shark.learner, rules.public_game().opening(), no_evidence(rules), -1)

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        match, legal = state.match, state.legal_actions()
        if left_in(match) == 2 or len(legal) == 1:
            return dict(self._solved.action_probabilities(state))
        part, self._seen = match.rules.spec.shark, show_match(self._shark, match, self._seen)
        line = Line(*part.line_in(match))
        root = root_of(table_for(match.rules), line, self._shark.learner, self._rivals)
        row = solve(root, self._effort).strategy[part.secrets_in(match)[match.turn]]
        return {part.action_of(match, move): row[move] for move in np.flatnonzero(row).tolist()}


def advised(effort: Effort = QUICK, trust: float = USUAL_TRUST) -> Any:
    seeds = itertools.count(SEED)
    return lambda game, _: Advised(game, next(seeds), effort, trust)
