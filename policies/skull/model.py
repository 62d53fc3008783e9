"""A model of a Skull player that can only be sampled: a blueprint, which plays heads-up too."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from bluffkit.abstractions.layers import Abstraction, new_scratch
from bluffkit.abstractions.skull_features import (
    FEATURES,
    SLOTS,
    RangeSummary,
    summarise,
    summary_after,
)
from bluffkit.policies.fitting import Decision, fit_blueprint
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules.skull.match import Round, SkullMatch
from bluffkit.rules.skull.parameters import SkullRules

_ABSTRACTION = Abstraction(
    (
        ("phase",),
        ("skull", "room"),
        ("need", "choice_0"),
        ("discs", "stack"),
        ("score", "bidder_score", "players"),
        ("harmless", "doubtful", "has_bid"),
        ("waiting", "on_table", "choice_1"),
    ),
    actions="fine",
)
_VIEWS = _ABSTRACTION.view(FEATURES)


def decision_in(match: SkullMatch, action: int) -> Decision:
    """A raise that is no abstract action counts as the nearest one."""
    scratch, summary = (
        new_scratch(),
        functools.reduce(_after, (*match.past, match.now), RangeSummary(0, 0, 0)),
    )
    offered = summarise(match.now.position, summary, match.secret(match.turn), _VIEWS, 0, scratch)
    slots = (slot for slot in range(len(SLOTS)) if offered >> slot & 1)
    slot = min(slots, key=lambda slot: abs(scratch.abstract_actions[slot] - action))
    return Decision(tuple(scratch.features[: len(FEATURES)]), slot)


@functools.lru_cache(1024)
def _after(summary: RangeSummary, round_: Round) -> RangeSummary:
    for before, after in itertools.pairwise(round_.positions):
        summary = summary_after(summary, before, after)
    return summary


def fit(rules: SkullRules, decisions: Sequence[Decision]) -> Any:
    blueprint = fit_blueprint(_ABSTRACTION, FEATURES, decisions)
    return SkullTable.blank(rules).with_blueprint(rules, blueprint).policy
