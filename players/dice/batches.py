"""A table of compiled Liar's Dice players of any kinds, for the kernels that play whole matches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_features import NO_TRAIL, Trail, trail_after
from bluffkit.abstractions.dice_inputs import NO_SUMMARIES, Summaries, with_summary
from bluffkit.players.cards.dice import NOTHING_SAID, DiceCardPolicy, Said, said_after
from bluffkit.players.cards.following import blank_rows
from bluffkit.players.dice.bots import NO_GUESSES, Guesses, guesses_after
from bluffkit.players.dice.policy import (
    CAPTAIN,
    CARD,
    GAMBLER,
    PERSON,
    STRANGER,
    STUDENT,
    TABLE,
    DiceBotPolicy,
)
from bluffkit.players.levels.dice import DiceLevel, Heuristic, with_heuristic
from bluffkit.players.people.dice import FAMILY, DicePeople
from bluffkit.players.people.family import draw_traits, whole_row
from bluffkit.players.playing import Choice, Seating, copy_between
from bluffkit.players.student import forward
from bluffkit.players.student.forward import Memories, NetworkState
from bluffkit.players.student.network import NO_NETWORK, ROWS, shipped_network
from bluffkit.players.student.policy import Bidding, StudentPolicy
from bluffkit.policies.blueprint_rows import NO_BLUEPRINT, Blueprints, join_blueprints
from bluffkit.policies.dice.network import Networks, join_networks, with_nodes
from bluffkit.policies.dice.network_play import summary_after
from bluffkit.policies.dice.table_policy import (
    DiceTablePolicy,
    TableMemory,
    TrieNodes,
    TriePolicy,
    trie_policy,
)
from bluffkit.policies.dice.trie import BidTrie, join_tries
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.rolling import roll_hand
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.aligned import LaneRows, zero_rows
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.networks.panels import PANEL
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix, pick

_QUANTILES = FAMILY.quantiles
_KEPT = 1 << 8  # public states of the networks
_NODES, _GOING_ON = len(TrieNodes._fields), -1
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a deal
_DEAL, _ROTATION, _COUNTDOWN, _STREAM = range(4)  # the countdown numbers the rounds


class Lineup(NamedTuple):
    """Those who may take a seat. Threads share it, and a batch has its own nodes."""

    kinds: NDArray[np.int64]  # [player]
    trie: BidTrie  # every player's
    roots: NDArray[np.int64]  # [player], then as in TriePolicy
    blueprints: Blueprints  # a blueprint for each player
    networks: Networks  # likewise
    students: LaneRows
    student_row: NDArray[np.int64]  # [player]
    cards: NDArray[np.int16]  # [player, rule, field]
    shares: NDArray[np.float64]  # [player] the share of a level's heuristic
    heuristics: NDArray[np.float64]  # [player, field] a level's
    # None if all are hand-written bots or heads-up tables. Kernels then leave out the other kinds,
    # which take most of the compiling; numba prunes by an argument's being None, and by no value.
    is_varied: bool | None


class Round(NamedTuple):
    opener: int
    position: dice.Position  # which a call leaves as it is
    trail: Trail
    guesses: Guesses
    said: Said
    bids: int  # how many
    ending: int


@implements(Seating)
class Batch(NamedTuple):
    lineup: Lineup
    start: dice.Position
    single_round: bool
    seated: NDArray[np.int64]  # [seat] a player
    luck: NDArray[np.int64]  # [_DEAL to _STREAM]
    settled: NDArray[np.float64]  # [seat, field] of its bot, for this match
    impressions: Memories  # [player], as kept by a student
    hands: NDArray[np.int64]  # [seat], and last all of them together
    bids: NDArray[np.int64]
    memories: NDArray[np.int64]  # [seat, field] a table's nodes, and its network's summaries
    spare: NDArray[np.int64]
    people: DicePeople  # a row for each seat
    network_state: NetworkState
    mix: Mix

    def begin(self, deal: int, rotation: int) -> Round:
        self.luck[_DEAL], self.luck[_ROTATION] = deal, rotation
        self.luck[_COUNTDOWN] = self.start.ladder.dice
        begin_match(self, mix(deal, _PERSONAS))
        return _next_round(self, self.start)

    def turn(self, state: Round) -> int:
        return state.position.seat if state.ending == _GOING_ON else TERMINAL

    def secret_of(self, state: Round, seat: int) -> int:
        return hand_index(self.hands[seat])

    def next_draw(self, state: Round) -> float:
        return draw(self.luck[_STREAM], state.position.bid + 1)

    def turn_number(self, state: Round) -> int:
        return state.bids

    def choose(self, state: Round, drawn: float) -> Choice:
        count, is_off_tree, is_fallback = _list_moves(self, state, self.lineup.is_varied)
        move = self.mix.moves[pick(self.mix.chances, count, drawn)]
        return Choice(move, count, is_off_tree, is_fallback)

    def following(self, state: Round, move: int) -> Round:
        opener, position, trail, guesses, said, bids, _ = state
        if dice.is_bid(position.ladder, move):
            return _after_bid(self, state, move)
        ending = showdowns.showdown(position, move, self.hands[-1])
        return Round(opener, position, trail, guesses, said, bids, ending)

    def is_over(self, end: Round) -> bool:
        return (
            self.single_round
            or tally.occupied(showdowns.stock_after(end.position, end.ending)) == 1
        )

    def has_won(self, end: Round, seat: int) -> bool:
        if self.single_round:
            return showdowns.loss_of(end.ending, seat) <= 0
        return tally.count(showdowns.stock_after(end.position, end.ending), seat) > 0

    def next_opening(self, end: Round) -> Round:
        _show_dice(self, end, self.lineup.is_varied)
        return _next_round(self, standing_after(end))

    def copy_memories(self, is_restoring: bool) -> None:
        for seat in range(len(self.seated)):
            copy_between(self.memories[seat], self.spare[seat], is_restoring)


def lineup_of(policies: Sequence[Any]) -> Lineup:
    cards = np.stack([blank_rows()] * len(policies))
    shares, heuristics = np.zeros(len(policies)), np.zeros((len(policies), len(Heuristic._fields)))
    for player, policy in enumerate(policies):
        if isinstance(policy, DiceCardPolicy):
            cards[player] = policy.rows
        elif isinstance(policy, DiceLevel):
            _, shares[player], heuristics[player] = policy
    distinct = {id(policy): _parts_of(policy) for policy in policies}
    places = [list(distinct).index(id(policy)) for policy in policies]
    kinds, tables, panels = zip(*distinct.values(), strict=True)
    trie, starts = join_tries([table.heads_up.trie for table in tables])
    rows = np.cumsum([0, *map(len, panels)])
    students = zero_rows(rows[-1], PANEL)
    np.concatenate(panels, out=students)
    blueprints = join_blueprints([tables[place].blueprints for place in places])
    networks = join_networks([tables[place].networks for place in places])
    has_blueprint = min(*blueprints.fewest, *networks.fewest) <= dice.MAX_PLAYERS
    return Lineup(
        np.array(kinds)[places],
        trie,
        np.array([tables[place].heads_up.roots + starts[place] for place in places]),
        blueprints,
        networks,
        students,
        rows[places],
        cards,
        shares,
        heuristics,
        bool(has_blueprint or shares.any() or {STUDENT, STRANGER, CARD, PERSON} & set(kinds))
        or None,
    )


def _parts_of(policy: Any) -> tuple[int, DiceTablePolicy, LaneRows]:
    if isinstance(policy, DiceLevel):
        return _parts_of(policy.table)
    if isinstance(policy, DiceTablePolicy):
        return TABLE, policy, NO_NETWORK
    no_table = DiceTablePolicy(trie_policy({}), NO_BLUEPRINT)
    if isinstance(policy, DiceCardPolicy | DicePeople):
        return CARD if isinstance(policy, DiceCardPolicy) else PERSON, no_table, NO_NETWORK
    if policy.adapts():
        return STUDENT, no_table, policy.network
    return (
        policy.kind,
        no_table,
        shipped_network().panels() if policy.kind == STRANGER else NO_NETWORK,
    )


def new_batch(rules: DiceRules, lineup: Lineup) -> Batch:
    seats = rules.players
    memories, spare = np.zeros((2, seats, _NODES + len(NO_SUMMARIES)), np.int64)
    return Batch(
        lineup._replace(networks=with_nodes(lineup.networks, _KEPT)),
        rules.start,
        rules.single_round,
        np.zeros(seats, np.int64),
        np.zeros(_STREAM + 1, np.int64),
        np.zeros((seats, 2)),
        forward.blank_memories(len(lineup.kinds)),
        np.zeros(seats + 1, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        memories,
        spare,
        FAMILY.people_at(np.zeros((seats, len(FAMILY.traits)))),
        forward.new_network_state(),
        new_mix(compiled=True),
    )


@step
def begin_match(batch: Batch, key: int) -> None:
    """For the players in `seated`."""
    for seat in range(len(batch.seated)):
        player = batch.seated[seat]
        unsettled = DiceBotPolicy(batch.lineup.kinds[player], 0.0)
        bot = unsettled.settled(draw(key, 2 * seat), draw(key, 2 * seat + 1))
        batch.settled[seat, 0], batch.settled[seat, 1] = bot
        if bot.kind == STUDENT:
            forward.forget(batch.impressions[player])
        elif bot.kind == PERSON:
            draw_traits(_QUANTILES, mix(key, -1 - seat), batch.people.traits[seat])


@step
def opening_of(round_: Round) -> dice.Position:
    return dice.rewound(round_.position, round_.opener)


@step
def standing_after(end: Round) -> dice.Position:
    return showdowns.after_round(end.position, end.ending)


@step
def _next_round(batch: Batch, opening: dice.Position) -> Round:
    deal, number = batch.luck[_DEAL], batch.luck[_COUNTDOWN]
    batch.luck[_COUNTDOWN] -= 1
    stream = mix(mix(deal, _MOVES + batch.luck[_ROTATION]), number)
    return begin_round(batch, opening, mix(mix(deal, _DICE), number), stream)


@step
def begin_round(batch: Batch, opening: dice.Position, key: int, stream: int) -> Round:
    """A seat's n-th die depends on the key alone, whoever sits there. The stream is for moves."""
    batch.hands[-1], batch.luck[_STREAM] = 0, stream
    for seat in range(len(batch.seated)):
        batch.hands[seat] = roll_hand(opening, seat, key)
        batch.hands[-1] += batch.hands[seat]
        if kind_at(batch, seat) == TABLE:
            _keep_summaries(batch, seat, NO_SUMMARIES)
            nodes = _tries_at(batch, seat).first_memory(opening)
            batch.memories[seat, 0], batch.memories[seat, 1] = nodes
    return Round(
        opening.seat, opening, NO_TRAIL, NO_GUESSES, NOTHING_SAID, as_index(0), as_index(_GOING_ON)
    )


@step
def student_at(batch: Batch, player: int) -> StudentPolicy:
    row = batch.lineup.student_row[player]
    network = batch.lineup.students[row : row + ROWS]
    return StudentPolicy(network, batch.network_state, batch.impressions[player], batch.bids)


@step
def kind_at(batch: Batch, seat: int) -> int:
    return int(batch.settled[seat, 0])


@step
def _list_moves(batch: Batch, round_: Round, is_varied: bool | None) -> tuple[int, bool, bool]:
    """Fill in the mover's mix. Returns the fields of a `Choice` but its move."""
    position, mix, private = round_.position, batch.mix, as_index(NOTHING_PRIVATE)
    seat, kind = position.seat, kind_at(batch, position.seat)
    player, hand = batch.seated[seat], batch.hands[-1 if kind == CAPTAIN else seat]
    if kind not in (TABLE, STUDENT, CARD, PERSON):
        bot = DiceBotPolicy(kind, batch.settled[seat, 1])
        return bot.list_moves(position, round_.guesses, private, hand, mix)[0], False, False
    if is_varied is None:
        tries, nodes = _tries_at(batch, seat), _nodes_at(batch, seat)
        count, is_off_tree = tries.list_moves(position, nodes, private, hand, mix)
        return count, is_off_tree, False
    lineup, share = batch.lineup, batch.lineup.shares[player]
    if kind == TABLE:
        table = DiceTablePolicy(_tries_at(batch, seat), lineup.blueprints, lineup.networks, player)
        memory = TableMemory(_nodes_at(batch, seat), round_.trail, _summaries_at(batch, seat))
        count, is_fallback = table.list_moves(position, memory, private, hand, mix)
        if share > 0:
            heuristic = Heuristic(lineup.heuristics[player, 0], lineup.heuristics[player, 1])
            return (
                with_heuristic(position, hand, share, heuristic, count * (not is_fallback), mix),
                False,
                False,
            )
        in_blueprint = table.plays_blueprint(position)
        return count, is_fallback and not in_blueprint, is_fallback and in_blueprint
    if kind == STUDENT:
        bidding = Bidding(round_.opener, round_.bids)
        count, _ = student_at(batch, player).list_moves(position, bidding, private, hand, mix)
    elif kind == PERSON:
        count, _ = batch.people.list_moves(position, round_.said, whole_row(seat), hand, mix)
    else:
        card = DiceCardPolicy(lineup.cards[player])
        count, _ = card.list_moves(position, round_.said, private, hand, mix)
    return count, False, False


@step
def _after_bid(batch: Batch, round_: Round, bid: int) -> Round:
    opener, before, trail, guesses, said, bids, ending = round_
    batch.bids[bids], after, has_gambler = bid, dice.after_bid(before, bid), False
    for seat in range(len(batch.seated)):
        has_gambler |= kind_at(batch, seat) == GAMBLER
        if kind_at(batch, seat) == TABLE:
            nodes = _tries_at(batch, seat).remember(_nodes_at(batch, seat), before, after)
            batch.memories[seat, 0], batch.memories[seat, 1] = nodes
    if has_gambler:
        guesses = guesses_after(guesses, before, bid)
    trail = trail_after(trail, before.ladder, before.bid, bid)
    _summarise_bid(batch, before, bid, batch.lineup.is_varied)
    return Round(opener, after, trail, guesses, said_after(said, before, bid), bids + 1, ending)


@step
def _summarise_bid(batch: Batch, position: dice.Position, bid: int, is_varied: bool | None) -> None:
    if is_varied is None:
        return
    networks = batch.lineup.networks
    for seat in range(len(batch.seated)):
        player, summaries = batch.seated[seat], _summaries_at(batch, seat)
        has_network = tally.occupied(position.dice) >= networks.fewest[player]
        if has_network and tally.count(position.dice, seat):
            summary = summary_after(networks, player, position, summaries, bid)
            _keep_summaries(batch, seat, with_summary(summaries, summary))


@step
def _show_dice(batch: Batch, round_: Round, is_varied: bool | None) -> None:
    """Let the students learn from a round that has ended. Each must be a player with one seat."""
    if is_varied is None:
        return
    for seat in range(len(batch.seated)):
        if kind_at(batch, seat) == STUDENT and tally.count(round_.position.dice, seat):
            player, bids = batch.seated[seat], batch.bids[: round_.bids]
            network, impressions = student_at(batch, player).network, batch.impressions[player]
            forward.note_showdown(
                batch.network_state,
                network,
                impressions,
                opening_of(round_),
                bids,
                batch.hands,
                seat,
            )


@step
def _tries_at(batch: Batch, seat: int) -> TriePolicy:
    return TriePolicy(batch.lineup.trie, batch.lineup.roots[batch.seated[seat]])


@step
def _nodes_at(batch: Batch, seat: int) -> TrieNodes:
    return TrieNodes(batch.memories[seat, 0], batch.memories[seat, 1])


@step
def _summaries_at(batch: Batch, seat: int) -> Summaries:
    own = batch.memories[seat, _NODES:]
    return own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7]


@step
def _keep_summaries(batch: Batch, seat: int, summaries: Summaries) -> None:
    for back, summary in enumerate(summaries):
        batch.memories[seat, _NODES + back] = summary
