"""A restricted Nash response in heads-up dice (Johanson, Zinkevich and Bowling 2007).

Each round, chance secretly decides whether the opponent is the known player or is free to play as
it likes. The known player's hands are simply more lanes of the opponent's rows, whose preferences
are written in rather than learned. Each seat of the counter-strategy has a tree of its own.
"""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from bluffkit.abstractions.rounds import (
    OPENER,
    WINNING,
    Payoffs,
    Seat,
    Stakes,
    chances_in_match,
    first_place,
    seats_of,
    start_of,
    to_opponent,
)
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.table_policy import trie_policy
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.policy import Memory
from bluffkit.policies.table import Bounds, Table
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.aligned import LANES, LaneRows
from bluffkit.runtime.archive import Arrays
from bluffkit.runtime.jit import as_index, kernel, step
from bluffkit.runtime.threads import ALONE, Workers
from bluffkit.solvers.best_response.heads_up_dice.duel import match_chances, round_payoff
from bluffkit.solvers.best_response.heads_up_dice.exploit import RAREST_LINE
from bluffkit.solvers.best_response.heads_up_dice.responder import Responder
from bluffkit.solvers.best_response.range_stack import (
    Group,
    RangeStack,
    draw_classes,
    draws_in,
    group_that,
    mass_of,
    new_range_stack,
    part,
    remember,
)
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.bid_tree.extract import extract_trie
from bluffkit.solvers.bid_tree.round import RoundSolver
from bluffkit.solvers.bid_tree.rows import children_of
from bluffkit.solvers.bid_tree.tree import ROOT, Tree, make_deal, with_known_opponent
from bluffkit.solvers.engine import Measurement, Stop
from bluffkit.solvers.regret import Rule

_RAREST_SEED = 2e-4  # the tree starts with the best response's lines that are likelier than this
_RAREST_REPLY = 1e-5  # a rarer reply of the known player's is taken for a challenge


class CounterRound(RoundSolver):
    """`conceded` is 1 less the counter-strategy's result, and the most that any could get."""

    REPORTED: ClassVar = (*RoundSolver.REPORTED, "risk")

    def __init__(
        self, rules: DiceRules, seat: Seat, opponent: DicePolicy, trust: float, rule: Rule
    ) -> None:
        self._role, self._start = seat[1], start_of(rules, seat[0])
        super().__init__(with_known_opponent(make_deal(self._start), 1 - self._role, trust), rule)
        self._rules, self._seat, self._opponent, self._trust = rules, seat, opponent, trust
        self._draws = draws_in(rules, seat, opponent, draw_classes(rules, opponent))
        self.risk = 1.0  # the most that a best response gets against the counter-strategy
        self._payoffs = WINNING

    def iterate(self, until: int, stop: Stop, workers: Workers = ALONE) -> None:
        if self.work == 0 and not stop():
            self._seed()
        if self._trust < 1:
            super().iterate(until, stop, workers)
        elif self.work:
            self.iterations = max(self.iterations, until)  # the best response is the answer

    def aim(self, payoffs: Payoffs) -> None:
        """Before the first iteration."""
        self._payoffs = payoffs
        self._set_payoffs(payoffs if self._role == OPENER else to_opponent(payoffs))

    def _seed(self) -> None:
        rules, seat, payoffs = self._rules, self._seat, self._payoffs
        responder = Responder(rules, seat, self._opponent, self._draws, payoffs=payoffs)
        self.work = 1
        if self._trust == 1:
            self.tries[self._role] = responder.trie(RAREST_LINE)
            self.conceded[self._role] = 1 - responder.lower
            self.conceded[1 - self._role] = responder.lower
            return
        self._growing.graft(responder.trie(_RAREST_SEED / max(self._trust, _RAREST_SEED)))
        self._after_reshape()

    def _after_reshape(self) -> None:
        """Give the known player's replies their nodes, and write in its strategy."""
        stack, everyone = new_range_stack(self._opponent, self._start, 1 - self._role, self._draws)
        memory = self._opponent.first_memory(self._start)
        width, first_lane = dice.move_count(self._deal.ladder), self._deal.free[1 - self._role]
        for adding in (True, False):
            unheard = np.zeros((len(self._growing), width), np.float32)
            script = _Script(stack, self._growing.tree, first_lane, unheard)
            _write_script(script, self._start, memory, everyone, 0, everyone.end, ROOT)
            if adding:
                parents, bids = np.nonzero(unheard * self._trust > _RAREST_REPLY)
                self._growing.reshape(
                    parents, bids, np.zeros(len(unheard), np.bool_), self.iterations
                )
        super()._after_reshape()

    def _judge(
        self, whole: tuple[float, ...], inside: tuple[float, ...], cutoff: float
    ) -> tuple[float, float]:
        role, trust = self._role, self._trust
        trie = extract_trie(self.walker(1 - role), cutoff)
        # The free opponent's figures are already weighted by 1 - trust.
        base = trust * self._payoff_of(trie) + 1 - trust
        if 1 - base + whole[1 - role] < self.conceded[role]:
            self.conceded[role] = 1 - base + whole[1 - role]
            self.tries[role], self.risk = trie, min(whole[1 - role] / (1 - trust), 1.0)
        self.conceded[1 - role] = min(whole[role], self.conceded[1 - role])
        return sum(whole) - base, sum(inside) - base

    def _payoff_of(self, trie: BidTrie) -> float:
        """Against the known player."""
        player, seat = trie_policy({self._seat: trie}), self._seat
        return round_payoff(self._rules, seat, player, self._opponent, self._draws, self._payoffs)

    def save(self) -> Arrays:
        return super().save() | {"risk": np.array([self.risk])}

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        self.risk = float(arrays["risk"][0])


class CounterEngine(BidTreeEngine):
    def __init__(
        self, rules: DiceRules, algorithm: str, workers: Workers, opponent: DicePolicy, trust: float
    ) -> None:
        self._opponent, self._trust = opponent, trust
        super().__init__(rules, algorithm, workers)
        # A free opponent can pose as a bot that opens low, and those long lines are slow to solve.
        if 0 < trust < 1 and rules.start.ladder.dice > 6:
            self.default_target = 0.1

    def _make_solvers(self) -> Mapping[Seat, RoundSolver]:
        self._counters = {
            seat: CounterRound(self._rules, seat, self._opponent, self._trust, self._rule)
            for seat in seats_of(self._rules)
        }
        if self._losses_vary:
            self._aim()
        return self._counters

    def _aim(self) -> None:
        """Each round plays for a rough worth of its endings, which is exact at full trust."""
        rules, opponent = self._rules, self._opponent
        classes = draw_classes(rules, opponent)

        def blend(seat: Seat, stakes: Stakes) -> float:
            self._counters[seat].aim(stakes.payoffs)
            draws = draws_in(rules, seat, opponent, classes)
            known = Responder(rules, seat, opponent, draws, payoffs=stakes.payoffs).lower
            even = stakes.sequels.shares @ stakes.chances
            return float(self._trust * known + (1 - self._trust) * even)

        chances_in_match(rules, blend, self._workers.map)

    def _review_stakes(self) -> dict[RoundSolver, float]:
        return {}

    def warm_up(self) -> None:
        super().warm_up()
        tiny = DiceRules(dice=1, sides=3)
        opponent = trie_policy({}) if self._opponent.has_tree() else self._opponent
        CounterRound(tiny, first_place(tiny, OPENER), opponent, 0.5, self._rule).warm_up()

    def _likely_payoff(self, seat: Seat) -> float:
        conceded = self._counters[seat].conceded
        return (1 - conceded[seat[1]] + conceded[1 - seat[1]]) / 2

    def _conceded(self, seat: Seat) -> float:
        """Where losses vary, a round's risk is for stakes that bound nothing."""
        return 1.0 if self._losses_vary else self._counters[seat].risk

    def _shortfall(self) -> float:
        importance = self._importance()
        gaps = {seat: max(counter.gap, 0.0) for seat, counter in self._counters.items()}
        if max(gaps.values()) == 1:  # a seat has not begun
            return 2.0
        return 2 * sum(importance[seat] * gap for seat, gap in gaps.items())

    def measure(self) -> Measurement:
        return super().measure()._replace(shortfall=self._shortfall())

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        player = trie_policy(self.table().tries)
        winnings = sum(match_chances(self._rules, player, self._opponent)) - 1
        return (
            super()
            .certify(table, interrupted, seconds)
            ._replace(
                winnings=Bounds(winnings, winnings),
                shortfall=self._shortfall(),
                # Over a match, the rounds' gaps are weighted by how much each seems to matter.
                is_estimate=self._trust < 1 and not self._rules.single_round,
            )
        )


class _Script(NamedTuple):
    stack: RangeStack
    tree: Tree
    first_lane: int
    unheard: LaneRows  # [node, move] the mass of the known player's replies that the tree lacks


@kernel
def _write_script(
    script: _Script,
    position: dice.Position,
    memory: Memory,
    group: Group,
    depth: int,
    top: int,
    node: int,
) -> int:
    stack, tree = script.stack, script.tree
    children = children_of(tree, node)
    known_turn = position.seat == stack.seat
    if known_turn:
        top = part(stack, group, position, memory, depth, top)
        _write_replies(script, position, depth, node)
    for child in children:
        bid = as_index(tree.move[child])
        following = group_that(stack, depth, bid) if known_turn else group
        if dice.is_bid(position.ladder, bid) and following.first < following.end:
            after = remember(stack, memory, position, bid)
            _write_script(
                script,
                dice.after_bid(position, bid),
                after,
                following,
                depth + 1,
                top,
                as_index(child),
            )
    return 0


@step
def _write_replies(script: _Script, position: dice.Position, depth: int, node: int) -> None:
    """Each reply's lanes get its mass. The default move gets that of the replies with no node."""
    stack, tree, children = script.stack, script.tree, children_of(script.tree, node)
    for child in children:
        for lane in range(script.first_lane, tree.preference.shape[1]):
            tree.preference[child, lane] = 0
    for move in range(position.bid + 1, dice.move_count(position.ladder)):
        group, heard = group_that(stack, depth, move), children.start
        while heard < children.stop and tree.move[heard] != move:
            heard += 1
        if heard == children.stop:
            heard = children.start
            if move != dice.challenge(position.ladder):
                script.unheard[node, move] = mass_of(stack, group)
        for place in range(group.first, group.end if len(children) else group.first):
            lane = script.first_lane + stack.hand_index[stack.member[place]]
            tree.preference[heard, lane] += stack.mass[place]
            tree.live[heard] |= 1 << lane // LANES
