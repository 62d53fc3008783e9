"""Whom advice takes the other players to be."""

import os
from typing import Any, NamedTuple

import numpy as np

from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import SavedMatch, read_match
from bluffkit.players.people.family import PERSON
from bluffkit.players.people.learning import Evidence, no_evidence
from bluffkit.players.player import PlayerSpec
from bluffkit.players.rivals import Rivals
from bluffkit.players.shark.seats import check_kind, evidence_in
from bluffkit.rules.base import Rules
from bluffkit.runtime.errors import InputError, check_chance
from bluffkit.runtime.figures import percent

USUAL_TRUST = 0.8


class Assumptions(NamedTuple):
    """As the asker gave them."""

    against: PlayerSpec = None
    trust: float | None = None
    match: Any = None  # a saved one, or its path

    def rivals(self, rules: Rules, left: int) -> Rivals:
        """With this many players left."""
        against, trust = self.against, self.trust
        if trust is not None:
            check_chance("trust", trust)
        if against is None and not rules.spec.has("people"):
            return Rivals()
        if trust is None:
            trust = 1.0 if against is not None else USUAL_TRUST * (left > 2)
        if against is None or against == PERSON:
            return Rivals(PERSON if trust else None, float(trust))
        from bluffkit.players.resolving import resolve_player  # slow, with every player in it

        player = resolve_player(against, load_game(rules))
        policy = player.compiled
        if policy is None or player.cheats or policy.adapts():
            raise InputError(
                f"advice cannot be against {player.name}, whose chances are not known in advance; "
                "name person, solved, a level, an honest bot, a card or a table"
            )
        policy = policy.settled(0.5, 0.5) if hasattr(policy, "settled") else policy
        return Rivals(player.name, float(trust), policy) if trust else Rivals()

    def earlier(self, rules: Rules) -> Any:
        """The referee's match so far, or None."""
        match = self.match
        match = read_match(match) if isinstance(match, str | os.PathLike) else match
        match = match.match if isinstance(match, SavedMatch) else match
        if match is not None:
            check_kind(match, rules)
        return match


def evidence_at(rules: Rules, earlier: Any, seats: list[int]) -> Evidence:
    """What an earlier match showed of these of its seats, in this order."""
    evidence = no_evidence(rules)
    for part, learned in zip(evidence, evidence_in(earlier, earlier.rules), strict=True):
        part[: len(seats)] = learned[np.array(seats)]
    return evidence


def in_words(rivals: Rivals, left: int) -> str:
    if not rivals.trust:
        return (
            f"This assumes that {'your rival plays' if left == 2 else 'the others play'} perfectly."
        )
    who = "your rival" if left == 2 else "each rival"
    kind = "plays like a person" if rivals.policy is None else f"plays as {rivals.against}"
    if rivals.trust == 1:
        return f"This assumes that {who} {kind}."
    chance = percent(rivals.trust)
    return f"This assumes a chance of {chance} that {who} {kind}, and otherwise perfect play."
