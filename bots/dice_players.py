"""One interface to every compiled Liar's Dice player: the bots, `uniform` and tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import bid_trie
from bluffkit.abstractions.bid_trie import OFF_TREE, OPENER, RESPONDER, BidTrie
from bluffkit.abstractions.rounds import Seat
from bluffkit.abstractions.rows import Buffer
from bluffkit.bots import dice_bots
from bluffkit.bots.dice_bots import Guesses, View
from bluffkit.bots.student.network import NO_NETWORK, Network, Panels, shipped_network
from bluffkit.rules import dice, tally
from bluffkit.runtime.portable import portable

# The stranger is one of those that come before it, and ANY_HONEST one of those before the captain.
FOOL, SAILOR, GAMBLER, TEACHER, CAPTAIN, STUDENT, STRANGER, UNIFORM, TABLE, ANY_HONEST = range(10)
HONEST_BOTS = {"fool": FOOL, "sailor": SAILOR, "gambler": GAMBLER, "teacher": TEACHER}
CHEATS = {"captain": CAPTAIN, "stranger": STRANGER}
KINDS = HONEST_BOTS | {"student": STUDENT} | CHEATS | {"uniform": UNIFORM}


class DicePlayer(NamedTuple):
    kind: int
    trie: BidTrie  # all of a table's tries, one after another
    roots: NDArray[np.int64]  # [opener's dice, other's dice, role]
    network: Panels = NO_NETWORK  # the student's


class Persona(NamedTuple):
    """What a player settles on, in secret, for a whole match."""

    kind: int
    threshold: float


class Memory(NamedTuple):
    """What a player keeps of this round's bids."""

    node: int
    guesses: Guesses


def bot_player(kind: int, network: Network | None = None) -> DicePlayer:
    player = table_player({})._replace(kind=kind)
    if kind in (STUDENT, STRANGER):
        return player._replace(network=(network or shipped_network()).panels())
    return player


def table_player(tries: dict[Seat, BidTrie]) -> DicePlayer:
    joined, starts = bid_trie.join_tries(list(tries.values()))
    roots = np.full((dice.MAX_DICE + 1, dice.MAX_DICE + 1, 2), OFF_TREE)
    for (round_, role), start in zip(tries, starts, strict=True):
        roots[*round_, role] = start
    return DicePlayer(TABLE, joined, roots)


@portable
def persona_of(kind: int, first_draw: float, second_draw: float) -> Persona:
    low, high = dice_bots.TEACHER_THRESHOLDS
    if kind == STRANGER:
        kind = int(first_draw * STRANGER)
    elif kind == ANY_HONEST:
        kind = int(first_draw * CAPTAIN)
    return Persona(kind, low + (high - low) * second_draw)


@portable
def first_memory(player: DicePlayer, opening: dice.Position, seat: int) -> Memory:
    node = OFF_TREE
    if player.kind == TABLE and tally.occupied(opening.dice) == 2:
        openers = tally.count(opening.dice, opening.seat)
        role = OPENER if seat == opening.seat else RESPONDER
        node = int(player.roots[openers, opening.ladder.dice - openers, role])
    return Memory(node, Guesses(0, 0, 0))


@portable
def remember(
    trie: BidTrie, kind: int, seat: int, memory: Memory, position: dice.Position, bid: int
) -> Memory:
    """The memory of the player at `seat` once the player to move has made this bid."""
    if kind == TABLE:
        return Memory(bid_trie.child_of(trie, memory.node, bid), memory.guesses)
    if kind == GAMBLER and position.seat != seat:
        return Memory(memory.node, dice_bots.guesses_after(memory.guesses, position, bid))
    return memory


@portable
def memory_after(
    player: DicePlayer, kind: int, opening: dice.Position, bids: Buffer, seat: int
) -> Memory:
    position, memory = opening, first_memory(player, opening, seat)
    for bid in bids:
        memory = remember(player.trie, kind, seat, memory, position, bid)
        position = dice.after_bid(position, bid)
    return memory


@portable
def honest_moves(
    player: DicePlayer, persona: Persona, view: View, memory: Memory, moves: Buffer, chances: Buffer
) -> int:
    """Fill in the moves and chances of any player but a student. Returns how many there are."""
    ladder, bid, hand = view
    if persona.kind == TABLE:
        return bid_trie.list_moves(player.trie, memory.node, ladder, bid, hand, moves, chances)
    if persona.kind == FOOL:
        return dice_bots.fool(ladder, bid, moves, chances)
    if persona.kind == UNIFORM:
        legal = dice.legal_moves(ladder, bid)
        for move in legal:
            moves[move - legal.start], chances[move - legal.start] = move, 1 / len(legal)
        return len(legal)
    if persona.kind == SAILOR:
        moves[0] = dice_bots.sailor(view)
    elif persona.kind == GAMBLER:
        moves[0] = dice_bots.gambler(view, memory.guesses)
    else:
        moves[0] = dice_bots.teacher(view, persona.threshold)
    chances[0] = 1.0
    return 1


@portable
def moves_at_table(
    player: DicePlayer,
    persona: Persona,
    view: View,
    memory: Memory,
    all_dice: int,
    moves: Buffer,
    chances: Buffer,
) -> int:
    """As `honest_moves`, with the captain too. The other players' dice go to it alone."""
    if persona.kind == CAPTAIN:
        return dice_bots.captain(view.ladder, view.bid, all_dice, moves, chances)
    return honest_moves(player, persona, view, memory, moves, chances)
