"""The student's moves in a match that is played in Python."""

import numpy as np

from bluffkit.bots.student import mind
from bluffkit.bots.student.network import Panels
from bluffkit.rules import dice
from bluffkit.rules.dice_match import DiceMatch


def student_moves(match: DiceMatch, network: Panels) -> dict[int, float]:
    """Its memory is built again from the showdowns, so this needs nothing but the match."""
    thoughts, memories, opening = mind.new_mind(), mind.blank_memories(), match.rules.start
    for hands, actions, loser in match.past:
        bids = [dice.translate(match.first_ladder, action, opening.ladder) for action in actions]
        mind.reflect(
            thoughts, network, memories, opening, np.array(bids), np.array(hands), match.turn
        )
        opening = dice.after_loss(opening, loser)
    standing = np.array([match.move_of_action(action) for action in match.bids], np.int64)
    moves, chances = np.zeros(dice.MAX_MOVES, np.int64), np.zeros(dice.MAX_MOVES)
    count = mind.consider(
        thoughts, network, memories, opening, standing, match.hands[match.turn], moves, chances
    )
    return dict(zip(moves[:count].tolist(), chances[:count].tolist(), strict=True))
