"""Any `DealtGame` as an OpenSpiel game."""

import itertools
import json
import math
from contextlib import suppress

import numpy as np

from bluffkit.games.adapter import Observation, RefereedGame, Sampler, Tensors
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt.match import DealtMatch
from bluffkit.rules.referee import CHANCE, replay
from bluffkit.runtime.errors import InputError


class DealtOpenSpielGame(RefereedGame):
    first_match: DealtMatch

    @classmethod
    def register(cls, kind: type[Rules]) -> None:
        own: type = type(kind.name, (cls,), {"long_name": kind.nickname})
        super(DealtOpenSpielGame, own).register(kind)  # type: ignore[misc]

    def sizes(self) -> dict[str, int]:
        game = self.first_match.game
        return {
            "num_distinct_actions": game.actions,
            "max_chance_outcomes": game.secrets,
            "max_game_length": game.longest,
        }

    def max_chance_nodes_in_history(self) -> int:
        return self.first_match.game.longest * self.rules.players

    def tensor_shapes(self, public: bool, recall: bool) -> dict[str, tuple[int, ...]]:
        game = self.first_match.game
        rounds = 1 + game.longest * recall
        shown = {"position": (len(game.opening()),), "outcomes": (rounds, game.longest)}
        return {"secrets": (rounds, game.seats, game.secrets), **(shown if public else {})}

    def fill_tensors(self, observation: Observation, tensors: Tensors) -> None:
        if "position" in observation:
            tensors["position"][:] = observation["position"]
        for index, round_ in enumerate(observation["rounds"]):
            for seat, secret in round_["secrets"]:
                tensors["secrets"][index, seat, secret] = 1
            for place, outcome in enumerate(round_.get("outcomes", ())):
                tensors["outcomes"][index, place] = 1 + outcome

    def spell(self, observation: Observation) -> str:
        return json.dumps(observation)

    def resample(self, history: list[int], player: int, sampler: Sampler) -> list[int]:
        """Rounds are independent, so each one's deal is drawn from those that would look alike."""
        matches = list(itertools.accumulate(history, DealtMatch.after, initial=self.first_match))
        starts = [at for at, match in enumerate(matches[:-1]) if not match.now.secrets]
        drawn: list[int] = []
        for start, stop in itertools.pairwise([*starts, len(history)]):
            dealing = [match for match in matches[start:stop] if match.turn == CHANCE]
            seen, lines, weights = matches[stop].seen([player], True, True), [], []
            for deal in itertools.product(*(match.chance_outcomes() for match in dealing)):
                line = [secret for secret, _ in deal] + history[start + len(deal) : stop]
                with suppress(InputError):
                    if replay(matches[start], line).seen([player], True, True) == seen:
                        lines.append(line)
                        weights.append(math.prod(chance for _, chance in deal))
            drawn += lines[int(np.searchsorted(np.cumsum(weights), sampler() * sum(weights)))]
        return drawn
