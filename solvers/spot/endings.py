"""What each way of ending a round of dice is worth, by a table's estimates or a simple one."""

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import WINNING, Payoffs, payoffs_at
from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.dice.prospects import Prospects, blank_prospects, fill_endings
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.memo import kept_with_first
from bluffkit.solvers.best_response.heads_up_dice.duel import fill_duels


def worth_of_endings(table: DiceTable, position: Position) -> NDArray[np.float64]:
    """[ending, seat] the chance of winning the match."""
    chances = np.zeros((showdowns.ENDINGS, tally.SLOTS))
    endings = range(showdowns.ending_count(position.ladder))
    may_leave_two = any(
        tally.occupied(showdowns.after_round(position, ending).dice) <= 2
        for ending in endings
        if showdowns.can_end_so(position, ending)
    )
    fill_endings(_prospects(table, may_leave_two), position, table.rules.single_round, chances)
    return chances


@kept_with_first(2)
def _prospects(table: DiceTable, with_duels: bool) -> Prospects:
    prospects = blank_prospects()
    if isinstance(table.blueprint, NetworkBlueprint):
        prospects.strength[:] = table.blueprint.strength
    if with_duels and table.tries and not table.rules.single_round:
        fill_duels(table.rules.heads_up(), table.heads_up_policy, prospects.duel)
    return prospects


def payoffs_of(position: Position, worth: NDArray[np.float64], seat: int) -> Payoffs:
    """What the seat plays for in a heads-up round, from [ending] its chance of the match."""
    if not dice.has_varied_losses(position.ladder):
        return WINNING
    return payoffs_at(position, worth.__getitem__, seat)
