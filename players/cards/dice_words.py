"""The words of a Perudo card. Users' files depend on what each means: add some, change none."""

from bluffkit.players.cards import dice as card
from bluffkit.players.cards.dice import DiceCardPolicy
from bluffkit.players.cards.vocabulary import Fact, Moment, Option, Vocabulary
from bluffkit.rules import dice

_FACTS = {
    "palifico": Fact(card.PALIFICO, "it is palifico", "it is not palifico"),
    "on_ones": Fact(card.ON_ONES, "the bid is on wild ones", "the bid is not on wild ones"),
    "dice": Fact(card.OWN_DICE, "you have {} dice", least=(1, "you have one die")),
    "next_dice": Fact(
        card.NEXT_DICE, "the next player has {} dice", least=(1, "the next player has one die")
    ),
    "rivals": Fact(card.RIVALS, "{} rivals are left", least=(1, "one rival is left")),
    "ones": Fact(card.OWN_ONES, "you hold {} of the ones", least=(0, "you hold no ones")),
    "strong": Fact(card.MOST, "you hold {} of your strong face", term="Strong face"),
    "held": Fact(card.HELD, "you hold {} for the bid", least=(0, "you hold none for the bid")),
    "need": Fact(card.NEED, "the bid's need is {}", term="Need"),
    "margin": Fact(card.MARGIN, "the bid's margin is {}", term="Margin"),
    "best_need": Fact(card.BEST_NEED, "your best raise's need is {}", term="Best raise"),
    "best_margin": Fact(card.BEST_MARGIN, "your best raise's margin is {}", term="Best raise"),
    "both_margins": Fact(card.BOTH_MARGINS, "the total is {}", term="Total"),
    "ones_margin": Fact(
        card.ONES_MARGIN, "the lowest bid on ones has a margin of {}", term="Margin"
    ),
    "slack": Fact(card.SLACK, "the bid's slack is {}", term="Slack"),
    "safety": Fact(card.SAFETY, "your safety is {}", term="Safest raise"),
    "nerve": Fact(card.NERVE, "your nerve is {}", term="Nerve"),
    "surest": Fact(card.SUREST_SLACK, "your surest raise's slack is {}", term="Surest raise"),
    "bidders": Fact(card.BIDDERS, "{} rivals have bid", least=(1, "only one rival has bid")),
    "left_over": Fact(
        card.LEFT_OVER, "par leaves {} over", term="Par", least=(0, "par leaves none over")
    ),
    "sixes": Fact(card.SIXES, "you hold {} for sixes", least=(0, "you hold none for sixes")),
}
_IN_OPENINGS = ("strong", "left_over", "sixes")
_ALWAYS = ("palifico", "dice", "next_dice", "rivals", "ones")
_OPENINGS = {
    f"open {face}{height}": Option(
        first + step,
        f"bid par{height.replace('-', chr(0x2212))} {said}",
        term,
    )
    for face, first, said, term in (
        ("strong", card.OPEN_STRONG, "of your strong face", "Strong face"),
        ("weak", card.OPEN_WEAK, "of your weak face", "Weak face"),
        ("sixes", card.OPEN_SIXES, "sixes", "Par"),
    )
    for step, height in enumerate((" - 2", " - 1", "", " + 1", " + 2"))
}
_ANSWERS = {
    "challenge": Option(card.CHALLENGE, "call dudo"),
    "calza": Option(card.CALZA, "call calza"),
    "raise best": Option(card.BEST, "make your best raise", "Best raise"),
    "raise best + 1": Option(card.BEST_AND_ONE, "bid one more than your best raise", "Best raise"),
    "raise same": Option(card.SAME_FACE, "bid one more of the same face"),
    "raise ones": Option(card.ONES, "make the lowest bid on ones"),
    "raise lowest": Option(card.LOWEST, "make the lowest legal bid"),
    "leap": Option(card.LEAP, "leap", "Leap"),
    "raise safest": Option(card.SAFEST, "make your safest raise", "Safest raise"),
    "raise surest": Option(card.SUREST, "make your surest raise", "Surest raise"),
    "raise strong": Option(card.STRONG, "make the lowest bid on your strong face", "Strong face"),
    "jump": Option(card.JUMP, "bid par of your strong face", "Strong face"),
    "jump + 1": Option(card.JUMP_AND_ONE, "bid par + 1 of your strong face", "Strong face"),
}

DICE_WORDS = Vocabulary(
    game="perudo",
    title="Perudo",
    size="dice on the table",
    columns=(2, 6, 11, 16, 21),
    largest=dice.MAX_TABLE,
    facts=_FACTS,
    moments={
        "opening": Moment(
            card.OPENING,
            "You open",
            (*_ALWAYS, *_IN_OPENINGS),
            _OPENINGS,
            "open strong",
            closers=tuple(_OPENINGS),
        ),
        "after_a_bid": Moment(
            card.ANSWERING,
            "After a bid",
            tuple(_FACTS),
            _ANSWERS,
            "raise best",
            "dudo",
            ("raise best", "raise safest", "raise surest", "raise lowest"),
        ),
    },
    glossary={
        "Strong face": "the one you hold most of, but ones only in palifico.",
        "Weak face": "the one you hold fewest of, but ones only in palifico.",
        "Par": "the dice on the table \N{DIVISION SIGN} 3, or \N{DIVISION SIGN} 6 in palifico, "
        "rounded down, which may leave some over. Bid at least 1.",
        "Need": "a bid's quantity, less the dice you hold for it.",
        "Margin": "the dice you cannot see, less 3 \N{MULTIPLICATION SIGN} the need, plus 3 for "
        "each rival who has raised on that face this round (an opening does not count). For wild "
        "ones take 6 \N{MULTIPLICATION SIGN} the need and add 2 more; in palifico, just "
        "6 \N{MULTIPLICATION SIGN}.",
        "Best raise": "of the lowest legal bids on each face, the one with the greatest margin. "
        "If there is none, its margin is \N{MINUS SIGN}99 and its need 99.",
        "Total": "the bid's margin plus your best raise's.",
        "Slack": "how safe a bid looks: the dice you cannot see, plus 3 for each that you hold for "
        "it, less 3 \N{MULTIPLICATION SIGN} its quantity. In palifico use 6 for 3. For a bid on "
        "wild ones use 6 as well, and start from 2 more.",
        "Surest raise": "of the lowest legal bids on each face, the one with the most slack.",
        "Safety": "a raise's slack, less 2 for each rival who has bid this round but neither on "
        "that face nor on wild ones, and less 1 if a rival opened on that face.",
        "Safest raise": "of the lowest legal bids on each face, the one with the greatest safety, "
        "which is your safety. With no raise, that is \N{MINUS SIGN}99.",
        "Nerve": "the bid's slack, your safety, 4 for each die you hold for the bid, par "
        "and the next player's dice, added up, less your dice.",
        "Leap": "go above your best raise, on its face, as far as keeps a margin of 0.",
    },
    footnote="Wild ones count as held for every face. Of equal faces, take the highest.",
    new_policy=lambda rows, _: DiceCardPolicy(rows),
)
