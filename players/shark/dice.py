"""What the shark needs to know of Liar's Dice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.shark.reply import Effort, Outlook
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.dice.public import ENDING
from bluffkit.runtime.portable import Buffer, implements

EFFORT = Effort(worlds=256, rollouts=1600, doubt=0.5)
# How it takes itself to play, should the round come back to it
_OWN_TRAITS = {
    "wary": -0.2, "steady": 12, "cornered": 0.8, "trust": 0.5, "hope": 1, "care": 12,
}  # fmt: skip
_POWER = 1.8  # a seat's chance of the match is in step with its stock to this power


@implements(Outlook)
class DiceOutlook(NamedTuple):
    hands: NDArray[np.int64]  # [dice, secret]
    strength: NDArray[np.float64]  # [stock]
    only_stock: int  # at the start of a match that has one round, or else 0

    def outcome_given(self, state: Position, action: int, secrets: Buffer) -> int:
        if dice.is_bid(state.ladder, action):
            return action
        all_dice = 0
        for seat in range(len(secrets)):
            all_dice += self.hands[tally.count(state.dice, seat), secrets[seat]]
        return action + ENDING * showdowns.showdown(state, action, all_dice)

    def list_candidates(self, state: Position, holding: int, moves: Buffer) -> int:
        """The calls, and on each face the two lowest raises and those near what it expects."""
        ladder, count = state.ladder, 0
        for face in range(1, ladder.sides + 1):
            least, unseen = (
                dice.least_quantity(ladder, state.bid, face),
                ladder.dice - tally.total(holding),
            )
            likely = dice.matches(ladder, holding, face) + dice.usual_count(ladder, unseen, face)
            lowest = least + 1 if state.bid != dice.NO_BID else 0
            for quantity in range(least, min(max(least + 1, likely + 1), ladder.dice) + 1):
                moves[count] = dice.bid_of(ladder, quantity, face)
                count += quantity <= lowest or quantity >= likely - 2
        for call in range(ladder.calls if state.bid != dice.NO_BID else 0):
            moves[count], count = dice.challenge(ladder) + call, count + 1
        return count

    def chance_of_match(self, opening: Position, seat: int, secrets: Buffer) -> float:
        stock, whole = dice.stock_of(opening), 0.0
        if self.only_stock:
            return 1.0 * (tally.count(stock, seat) >= tally.count(self.only_stock, seat))
        for each in range(len(secrets)):
            whole += self.strength[tally.count(stock, each)]
        return float(self.strength[tally.count(stock, seat)] / whole)


def new_outlook(rules: DiceRules) -> Any:
    game: Any = rules.public_game()
    strength: Any = np.arange(max(dice.MAX_DICE, dice.MAX_LIVES) + 1) ** _POWER
    return DiceOutlook(game.hands, strength, dice.stock_of(rules.start) * rules.single_round)


def own_traits(rules: DiceRules) -> dict[str, float]:
    """Where a new face starts again from one die, a bid is cheap and tells little."""
    return _OWN_TRAITS | {"trust": 0} if dice.resets_quantity(rules.start.ladder) else _OWN_TRAITS


def secrets_in(match: DiceMatch) -> list[int]:
    return list(map(hand_index, match.hands))


def moves_in(match: DiceMatch) -> Iterator[tuple[int, list[int], int]]:
    """Every move so far, with everyone's secrets, and a bit for each that is made up."""
    opening = match.first_opening
    for hands, bids, ending, is_exact, _, unseen in match.past:
        secrets = list(map(hand_index, hands))
        for action in (*bids, dice.challenge(match.first_ladder) + is_exact):
            yield dice.translate(match.first_ladder, action, opening.ladder), secrets, unseen
        opening = showdowns.after_round(opening, ending)
    for action in match.bids:
        yield match.move_of_action(action), secrets_in(match), 0


def line_in(match: DiceMatch) -> tuple[Position, list[int]]:
    """An opening, and every outcome since, that bear on the round in play."""
    return match.opening, list(map(match.move_of_action, match.bids))


def action_of(match: DiceMatch, move: int) -> int:
    return match.action_of_move(move)
