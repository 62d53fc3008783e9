"""What a `Policy` for Liar's Dice adds. Its memory starts afresh in every round."""

from typing import Protocol, Self

import numpy as np

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Policy, ask, new_mix
from bluffkit.rules import dice
from bluffkit.rules.dice import Ladder, Position, showdowns
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.runtime.portable import Buffer, portable


class DicePolicy(Policy, Protocol):
    def settled(self, first_draw: float, second_draw: float) -> Self:
        """As it plays one match, given two even draws that it makes in secret at the start."""
        return self

    def cuts(self, ladder: Ladder, unseen: int) -> list[float]:
        """The second draws at which its play changes, when it cannot see this many dice."""
        return []

    def for_two_players(self) -> "DicePolicy":
        """The same once only two are left, in its simplest form."""
        return self

    def begin_match(self) -> None:
        return None

    def see_showdown(self, opening: Position, bids: Buffer, hands: Buffer) -> None:
        return None

    def has_tree(self) -> bool:
        """Whether it follows a tree of bids, outside which it makes the default move."""
        return False

    def is_on_tree(self, memory: Memory) -> bool:
        """For the player to move."""
        return False

    def is_passed(self, memory: Memory, bid: int) -> bool:
        """Whether the player to move reads this standing bid as its pass, which is higher."""
        return False

    def memory_key(self, memory: Memory, seat: int) -> tuple[int, int, int]:
        """With no tree: equal for any two memories from which this seat plays alike."""
        return 0, 0, 0


@portable
def recall(policy: DicePolicy, opening: Position, bids: Buffer) -> Memory:
    position, memory = opening, policy.first_memory(opening)
    for bid in bids:
        after = dice.after_bid(position, bid)
        position, memory = after, policy.remember(memory, position, after)
    return memory


def see_past(policy: DicePolicy, match: DiceMatch) -> None:
    """Let one that adapts learn again, from all of the match's showdowns."""
    opening = match.rules.start
    policy.begin_match()
    for hands, actions, ending, *_ in match.past if policy.adapts() else ():
        bids = [dice.translate(match.first_ladder, action, opening.ladder) for action in actions]
        policy.see_showdown(opening, np.array(bids), np.array(hands))
        opening = showdowns.after_round(opening, ending)


def action_chances(policy: DicePolicy, match: DiceMatch, hand: int) -> dict[int, float]:
    """By OpenSpiel's action. One that adapts learns again from the start, so this keeps nothing."""
    policy = policy.for_thread() if policy.adapts() else policy
    see_past(policy, match)
    memory = recall(policy, match.opening, map(match.move_of_action, match.bids))
    mix = new_mix(policy.adapts())
    moves, _ = ask(policy, match.position, memory, NOTHING_PRIVATE, hand, mix)
    return {match.action_of_move(int(move)): float(chance) for move, chance in moves.items()}
