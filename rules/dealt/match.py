"""A match of any `DealtGame`, move by move. Each round begins with a secret for each seat."""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import numpy as np

from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import NOBODY, DealtGame, outcome_of
from bluffkit.rules.public import MAX_OUTCOMES, PublicState
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError, check_whole


class Round(NamedTuple):
    secrets: tuple[int, ...] = ()
    outcomes: tuple[int, ...] = ()


class DealtMatch(NamedTuple):
    rules: Rules
    game: DealtGame
    position: PublicState
    now: Round = Round()
    past: tuple[Round, ...] = ()

    @classmethod
    def begin(cls, rules: Rules) -> Self:
        game: Any = rules.public_game()
        return cls(rules, game, game.opening())

    @property
    def turn(self) -> int:
        if self.game.winner(self.position) != NOBODY:
            return TERMINAL
        return CHANCE if len(self.now.secrets) < self.game.seats else self.game.mover(self.position)

    def legal_actions(self) -> list[int]:
        if self.turn == CHANCE:
            return [secret for secret, _ in self.chance_outcomes()]
        secret, actions = self.now.secrets[self.turn], range(self.game.actions)
        return [action for action in actions if self.game.chance_of(self.position, secret, action)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        prior = [0.0] * self.game.secrets
        self.game.fill_prior(self.position, len(self.now.secrets), prior)
        return [(secret, chance) for secret, chance in enumerate(prior) if chance]

    def after(self, action: int) -> Self:
        if self.turn == TERMINAL or action not in self.legal_actions():
            raise InputError(f"the action {action} is not legal now")
        game, (secrets, outcomes) = self.game, self.now
        if self.turn == CHANCE:
            return self._replace(now=Round((*secrets, action)))
        held = np.eye(game.secrets)[list(secrets)]
        outcome = outcome_of(game, self.position, action, held, [0] * MAX_OUTCOMES)
        position, now = game.after(self.position, outcome), Round(secrets, (*outcomes, outcome))
        if game.ends_round(self.position, outcome):
            return self._replace(position=position, now=Round(), past=(*self.past, now))
        return self._replace(position=position, now=now)

    def returns(self) -> list[float]:
        winner, seats = self.game.winner(self.position), range(self.game.seats)
        return [0.0 if winner == NOBODY else self.rules.payoffs[seat == winner] for seat in seats]

    def seen(self, seats: Collection[int], public: bool, recall: bool) -> dict[str, Any]:
        rounds = [
            {"secrets": [[seat, held] for seat, held in enumerate(secrets) if seat in seats]}
            | ({"outcomes": list(outcomes)} if public else {})
            for secrets, outcomes in (*self.past * recall, self.now)
        ]
        return {"rounds": rounds} | ({"position": list(self.position)} if public else {})

    def describe_action(self, player: int, action: int) -> dict[str, Any]:
        return {"type": "deal" if player == CHANCE else "move", "number": action}

    def action_of(self, description: dict[str, Any]) -> int:
        check_whole("number", description.get("number"), 0, MAX_OUTCOMES)
        return int(description["number"])

    def name_action(self, player: int, action: int) -> str:
        return f"Deal {action}" if player == CHANCE else str(self.rules.spec.features.SLOTS[action])
