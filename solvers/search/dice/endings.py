"""What each way of ending a round is worth to a seat, if everyone follows the table after it."""

import numpy as np

from bluffkit.abstractions.rounds import WINNING, Payoffs, payoffs_at
from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.dice.prospects import Prospects, blank_prospects, fill_endings
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.memo import kept_with_first
from bluffkit.solvers.best_response.heads_up_dice.duel import fill_duels
from bluffkit.solvers.search.answer import Vector
from bluffkit.solvers.search.dice.reading import priors
from bluffkit.solvers.search.dice.rolling import Roller

_FEW_DICE = 6  # with no more, every later standing is rolled out, rather than estimated
_DEALS = 4_000


def worth_of_endings(table: DiceTable, position: Position, seat: int) -> tuple[Vector, float]:
    """[ending] the seat's chance of winning the match, and the sampling error in that."""
    chances, error = np.zeros((showdowns.ENDINGS, tally.SLOTS)), 0.0
    fill_endings(_prospects(table), position, table.rules.single_round, chances)
    size = max(position.ladder.dice, tally.total(position.ledger.lives))
    is_small = size <= _FEW_DICE and not position.ledger.calzas
    for ending in range(showdowns.ENDINGS if is_small and not table.rules.single_round else 0):
        if showdowns.can_end_so(position, ending):
            after = showdowns.after_round(position, ending)
            is_open = tally.count(after.dice, seat) and not dice.is_won(after)
            if is_open and table.policy.plays_blueprint(after):
                chances[ending, seat], own = _rolled_out(table, after, seat)
                error = max(error, own)
    return chances[:, seat], error


@kept_with_first(4096)
def _rolled_out(table: DiceTable, opening: Position, seat: int) -> tuple[float, float]:
    worth, earlier = worth_of_endings(table, opening, seat)
    roller = Roller(table.rules, table.policy)
    value, error = roller.worth_of_round(opening, priors(opening), worth, _DEALS)
    return value, float(np.hypot(error, earlier))


@kept_with_first()
def _prospects(table: DiceTable) -> Prospects:
    prospects, policy = blank_prospects(), table.heads_up_policy
    if isinstance(table.blueprint, NetworkBlueprint):
        prospects.strength[:] = table.blueprint.strength
    if table.tries and not table.rules.single_round:
        fill_duels(table.rules.heads_up(), policy, prospects.duel)
    return prospects


def payoffs_of(position: Position, worth: Vector, seat: int) -> Payoffs:
    """What the seat plays for in a heads-up round."""
    if not dice.has_varied_losses(position.ladder):
        return WINNING
    return payoffs_at(position, worth.__getitem__, seat)
