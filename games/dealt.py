"""Any `DealtGame` as an OpenSpiel game."""

import itertools
import json
import math
from contextlib import suppress

import numpy as np

from bluffkit.games.adapter import Observation, RefereedGame, Sampler, View
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt.match import DealtMatch
from bluffkit.rules.referee import CHANCE, replay
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.portable import Buffer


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

    def rounds_recalled(self, match: DealtMatch, recall: bool) -> tuple[()]:
        return ()

    def fill_now(self, match: DealtMatch, view: View, flat: Buffer) -> None:
        observation, game, at = match.seen(*view[:3]), match.game, view.at
        for place, number in enumerate(observation.get("position", ())):
            flat[at["position"] + place] = float(number)
        for index, round_ in enumerate(observation["rounds"]):
            for seat, secret in round_["secrets"]:
                flat[at["secrets"] + (index * game.seats + seat) * game.secrets + secret] = 1.0
            for place, outcome in enumerate(round_.get("outcomes", ())):
                flat[at["outcomes"] + index * game.longest + place] = 1.0 + outcome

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
