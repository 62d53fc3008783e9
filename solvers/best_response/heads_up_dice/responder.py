"""The best response in one seat of one round: how well it does, and its strategy."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import WINNING, Payoffs, Seat, start_of
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.policy import Memory
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel
from bluffkit.solvers.best_response.heads_up_dice.search import (
    CUT_SHORT,
    NO_LIMIT,
    POSITIONS,
    Aim,
    Search,
    new_search,
    respond,
    respond_from,
)
from bluffkit.solvers.best_response.range_stack import (
    Draws,
    Group,
    group_that,
    mass_of,
    new_range_stack,
    part,
    remember,
)
from bluffkit.solvers.trie_draft import Draft, add_entry, add_node, draft_trie

FULL_BUDGET = 100_000  # positions for one search against a bot


class Responder:
    """Searches every line if the budget allows, and otherwise as many raises deep as it can."""

    def __init__(
        self,
        rules: DiceRules,
        seat: Seat,
        opponent: DicePolicy,
        draws: Draws,
        budget: int = FULL_BUDGET,
        payoffs: Payoffs = WINNING,
    ) -> None:
        round_, role = seat
        self._start = start_of(rules, round_)
        self._prior = all_hands(self._start.ladder, round_[role]).chances
        self._stack, self._everyone = new_range_stack(opponent, self._start, 1 - role, draws)
        self._memory = opponent.first_memory(self._start)
        self._aim = Aim(payoffs, False, NO_LIMIT**3 if opponent.has_tree() else budget)

        self._raises = NO_LIMIT
        self._search, self.lower = self._run(self._aim, NO_LIMIT)
        self.exact = not self._search.counts[CUT_SHORT]
        if not self.exact:
            self._deepen()

    def _run(self, aim: Aim, raises: int) -> tuple[Search, float]:
        search = new_search(self._stack, self._start, aim)
        chances = respond_from(search, self._start, self._memory, self._everyone, raises)
        return search, min(float(self._prior @ chances), 1.0)

    def _deepen(self) -> None:
        for raises in itertools.count(1):
            search, chance = self._run(self._aim, raises)
            overran = search.counts[POSITIONS] > self._aim.budget
            if overran and raises > 1:
                return
            self._search, self._raises, self.lower = search, raises, chance
            self.exact = not search.counts[CUT_SHORT]
            if self.exact or overran:
                return

    def upper(self) -> float:
        """The payoff if every line that was cut short earns the most."""
        if self.exact:
            return self.lower
        return self._run(self._aim._replace(hopeful=True), self._raises)[1]

    def trie(self, least_chance: float) -> BidTrie:
        """The pure strategy, down to the positions that are met with this chance."""
        search = self._search._replace(aim=self._aim._replace(budget=NO_LIMIT**3))
        mass = np.zeros(search.best.shape)
        mass[0] = self._prior

        def fill(draft: Draft) -> None:
            writing = _Writing(search, draft, mass, np.zeros_like(search.choice), least_chance)
            top = self._everyone.end
            _write(writing, self._start, self._memory, self._everyone, 0, top, self._raises, 0)

        return draft_trie(fill, 100_000, 1_000_000)


class _Writing(NamedTuple):
    search: Search
    draft: Draft
    mass: NDArray[np.float64]  # [depth, hand] the responder's
    choice: NDArray[np.uint8]  # [depth, hand]
    least_chance: float


@kernel
def _write(
    writing: _Writing,
    position: dice.Position,
    memory: Memory,
    group: Group,
    depth: int,
    top: int,
    raises: int,
    node: int,
) -> int:
    search, draft, mass, choice, least_chance = writing
    stack, challenge = search.stack, dice.challenge(position.ladder)
    own_turn = position.seat != stack.seat
    if own_turn:
        respond(search, position, memory, group, depth, top, raises)
        for hand in range(mass.shape[1]):
            choice[depth, hand] = search.choice[depth, hand]
            if mass[depth, hand] > 0 and choice[depth, hand] != challenge:
                add_entry(draft, node, hand, choice[depth, hand], FULL_WEIGHT)
        raises -= 0 < raises < NO_LIMIT
    else:
        top = part(stack, group, position, memory, depth, top)
    for bid in range(position.bid + 1, dice.bid_count(position.ladder)):
        following = group if own_turn else group_that(stack, depth, bid)
        if following.first == following.end:
            continue
        own_mass = 0.0
        for hand in range(mass.shape[1]):
            stays = not own_turn or choice[depth, hand] == bid
            mass[depth + 1, hand] = mass[depth, hand] * stays
            own_mass += mass[depth + 1, hand]
        if own_mass * mass_of(stack, following) > least_chance:
            after, child = remember(stack, memory, position, bid), add_node(draft, node, bid)
            _write(
                writing,
                dice.after_bid(position, bid),
                after,
                following,
                depth + 1,
                top,
                raises,
                child,
            )
    return 0
