"""One position of each game, with its sums done, for a card's page to work through."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bluffkit.players.cards import dice as dice_card
from bluffkit.players.cards import skull as skull_card
from bluffkit.players.cards.card import Card, Rule
from bluffkit.players.cards.following import NO_MOVE
from bluffkit.players.skull.bot import impressions_after
from bluffkit.players.skull.policy import FRESH
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules import dice, skull
from bluffkit.rules.dice.parameters import PERUDO
from bluffkit.rules.parameters import DiceRules, SkullRules

MOMENT = "after_a_bid"


class Example(NamedTuple):
    scene: str
    size: int  # which picks the column
    sums: Mapping[str, str]  # by their term in the glossary
    describe: Callable[[Mix], None]


def _describe_perudo(mix: Mix) -> None:
    position, said = DiceRules(players=3, **PERUDO).start, dice_card.NOTHING_SAID
    for bid in ((4, 3), (5, 4)):
        move = dice.bid_of(position.ladder, *bid)
        said, position = dice_card.said_after(said, position, move), dice.after_bid(position, move)
    dice_card.describe(position, said, dice.hand_of([1, 2, 5, 5, 6]), mix)


def _describe_skull(mix: Mix) -> None:
    position, seen = skull.opening(SkullRules(players=4).start), FRESH
    for action in (*[skull.LAY_FLOWER] * 4, skull.BID + 1, skull.BID + 2):
        after = skull.after(position, 0, action)[0]
        seen, position = impressions_after(seen, position, after), after
    skull_card.describe(position, seen, skull.IN_HAND, mix)


EXAMPLES = {
    "perudo": Example(
        "Three players have five dice each, and yours are 1 2 5 5 6. The bids were 4 threes and "
        "5 fours. You hold one die for that bid, your wild 1, and cannot see 10.",
        15,
        {
            "Slack": "The bid's slack is 10 + 3 \N{MULTIPLICATION SIGN} 1 \N{MINUS SIGN} "
            "3 \N{MULTIPLICATION SIGN} 5 = \N{MINUS SIGN}2.",
            "Surest raise": "Your surest raise is 5 fives, for which you hold three: 10 + 9 "
            "\N{MINUS SIGN} 15 = 4.",
            "Par": "Par is 15 \N{DIVISION SIGN} 3 = 5.",
            "Strong face": "Your strong face is fives.",
        },
        _describe_perudo,
    ),
    "skull": Example(
        "It is the first round for four players. Each has one disc down, and yours is a flower. "
        "Ann bid 1 and Bob bid 2, so Bob is a raiser.",
        4,
        {"Risk": "His disc is safe, and the risk is 3 \N{MINUS SIGN} 1 \N{MINUS SIGN} 1 = 1."},
        _describe_skull,
    ),
}


def followed(card: Card) -> Rule:
    """The rule that applies in the example, on a roll of 1."""
    example, moment, mix = EXAMPLES[card.game], card.words.moments[MOMENT], new_mix()
    example.describe(mix)
    facts, moves = mix.scratch
    column = sum(least <= example.size for least in card.columns[1:])
    return next(
        rule
        for rule in card.section(MOMENT)
        if rule.rolls[column]
        and moves[moment.options[rule.option].number] != NO_MOVE
        and all(
            low <= facts[card.words.facts[f].number] <= high for f, low, high in rule.conditions
        )
    )
