"""A model of a dice player that can only be sampled.

A stranger may bid any face for any reason, so its abstract actions are not a table's: they are the
challenge, and for every face the least bid and a run of those near the usual count.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bluffkit.abstractions import dice_features
from bluffkit.abstractions.dice_features import NO_TRAIL, Trail, trail_after
from bluffkit.abstractions.layers import Abstraction, Scratch, Views
from bluffkit.policies.blueprint_rows import NO_BLUEPRINT, Blueprints, row_moves
from bluffkit.policies.dice.policy import DicePolicy, recall
from bluffkit.policies.dice.trie import default_move
from bluffkit.policies.fitting import Decision, fit_blueprint
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.portable import implements, portable

_STEPS, _MOST_BIDS = 5, 3
_FEATURES = dice_features.FEATURES | {
    "bids_made": _MOST_BIDS + 1,
    "strongest": dice.MAX_SIDES + 1,
    "most_held": dice.MAX_DICE + 1,
}
_BIDS_MADE, _BEST_FACE, _BEST_HELD = range(len(dice_features.FEATURES), len(_FEATURES))
_ABSTRACTION = Abstraction(
    (
        ("bids_made",),
        ("face",),
        ("odds",),
        ("strongest",),
        ("held_0", "most_held"),
        ("height", "dice", "own_dice"),
        ("rise", "support"),
    ),
    actions="fine",
)
_VIEWS = _ABSTRACTION.view(dice_features.FEATURES)


@implements(DicePolicy)
class DiceModel(NamedTuple):
    blueprints: Blueprints

    def first_memory(self, opening: Position) -> Trail:
        return NO_TRAIL

    def remember(self, memory: Trail, before: Position, after: Position) -> Trail:
        return trail_after(memory, before.ladder, before.bid, after.bid)

    def list_moves(
        self, state: Position, memory: Trail, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        count = row_moves(
            self.blueprints,
            0,
            _summarise(state, memory, holding, self.blueprints.views, mix.scratch),
            mix,
        )
        if count:
            return count, False
        mix.moves[0], mix.chances[0] = default_move(state.ladder, holding, state.bid), 1.0
        return 1, True

    def memory_key(self, memory: Trail, seat: int) -> tuple[int, int, int]:
        return memory.rises & 0xFF, memory.by_face, 0


@portable
def _summarise(position: Position, trail: Trail, hand: int, views: Views, scratch: Scratch) -> int:
    (features, abstract_actions), ladder = scratch, position.ladder
    dice_features.summarise(position, trail, hand, views, 0, scratch)
    features[_BIDS_MADE], features[_BEST_HELD] = min(tally.total(trail.by_face), _MOST_BIDS), 0
    abstract_actions[0], offered = dice.challenge(ladder), int(position.bid != dice.NO_BID)
    for face in range(1, ladder.sides + 1):
        if dice.matches(ladder, hand, face) >= features[_BEST_HELD]:
            features[_BEST_FACE], features[_BEST_HELD] = face, dice.matches(ladder, hand, face)
        least = dice.least_quantity(ladder, position.bid, face)
        base = max(least, dice.usual_count(ladder, ladder.dice, face) - 2)
        for step in range(_STEPS):
            quantity, slot = base + step if step else least, 1 + (face - 1) * _STEPS + step
            if quantity <= ladder.dice:
                abstract_actions[slot] = dice.bid_of(ladder, quantity, face)
                offered |= 1 << slot
    return offered


def decision_in(match: DiceMatch, action: int) -> Decision:
    """A bid that is no abstract action counts as the nearest on its face, and calza as liar."""
    position, scratch, move = match.position, new_mix().scratch, match.move_of_action(action)
    blank: Any = DiceModel(NO_BLUEPRINT)
    trail = recall(blank, match.opening, map(match.move_of_action, match.bids))
    offered, slot = _summarise(position, trail, match.hands[match.turn], _VIEWS, scratch), 0
    if dice.is_bid(position.ladder, move):
        first = 1 + (dice.face_of(position.ladder, move) - 1) * _STEPS
        slots = (slot for slot in range(first, first + _STEPS) if offered >> slot & 1)
        slot = min(slots, key=lambda slot: abs(scratch.abstract_actions[slot] - move))
    return Decision(tuple(scratch.features[: len(_FEATURES)]), slot)


def fit(rules: DiceRules, decisions: Sequence[Decision]) -> Any:
    return DiceModel(fit_blueprint(_ABSTRACTION, _FEATURES, decisions).arrays)
