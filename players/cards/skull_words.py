"""The words of a Skull card. Users' files depend on what each means: add some, change none."""

from bluffkit.players.cards import skull as card
from bluffkit.players.cards.skull import SkullCardPolicy
from bluffkit.players.cards.vocabulary import Fact, Moment, Option, Vocabulary
from bluffkit.rules import skull

_FACTS = {
    "skull_down": Fact(card.SKULL_DOWN, "your skull is down", "your skull is not down"),
    "skull_on_top": Fact(
        card.SKULL_ON_TOP, "your top disc is the skull", "your top disc is a flower"
    ),
    "has_skull": Fact(card.HAS_SKULL, "you still own your skull", "you have lost your skull"),
    "point": Fact(card.POINT, "you have a point", "you have no point"),
    "bidder_point": Fact(card.BIDDER_POINT, "the bidder has a point", "the bidder has no point"),
    "leads": Fact(card.LEADS, "you began the round", "a rival began the round"),
    "discs": Fact(card.DISCS, "you own {} discs", least=(1, "you own one disc")),
    "players": Fact(card.PLAYERS, "{} players are left", least=(2, "two players are left")),
    "stack": Fact(card.STACK, "your stack is {}"),
    "rival_points": Fact(
        card.RIVAL_POINTS, "rivals with a point are {}", least=(0, "no rival has a point")
    ),
    "suspects": Fact(
        card.SUSPECTS, "suspect rivals are {}", term="Suspect", least=(0, "no rival is a suspect")
    ),
    "count": Fact(card.COUNT, "the count is {}", term="Count"),
    "extra": Fact(
        card.EXTRA, "extra discs are {}", term="Extra discs", least=(0, "there are no extra discs")
    ),
    "need": Fact(card.NEED, "need is {}", term="Need"),
    "risk": Fact(card.RISK, "risk is {}", term="Risk"),
    "bidder_need": Fact(card.BIDDER_NEED, "the bid less the bidder's stack is {}"),
    "room": Fact(card.ROOM, "room is {}", term="Room"),
    "waiting": Fact(
        card.WAITING,
        "others still in are {}",
        term="Others still in",
        least=(0, "all the others have passed"),
    ),
    "threats": Fact(
        card.THREATS,
        "others still in with a point are {}",
        term="Others still in",
        least=(0, "no other still in has a point"),
    ),
    "last": Fact(card.LAST, "you lay last", "you do not lay last"),
    "suspected": Fact(card.SUSPECTED, "you are a suspect", "you are no suspect", "Suspect"),
    "cheapest": Fact(
        card.CHEAPEST,
        "your rivals' lowest price is {}",
        term="Price",
        least=(0, "a rival's price is 0"),
    ),
    "danger": Fact(card.DANGER, "danger is {}", term="Danger", least=(0, "there is no danger")),
    "bidder_danger": Fact(
        card.BIDDER_DANGER,
        "the bidder's danger is {}",
        term="Danger",
        least=(0, "the bidder is in no danger"),
    ),
}
_ALWAYS = ("point", "discs", "rival_points", "count", "players")
_LAID = (*_ALWAYS, "skull_down", "stack", "extra")
_LAYS = {
    "lay flower": Option(card.LAY_FLOWER, "lay a flower"),
    "lay skull": Option(card.LAY_SKULL, "lay your skull"),
}
_BIDS = {
    "bid stack + safe": Option(card.OWN_AND_SAFE, "bid stack + safe discs", "Safe discs"),
    "bid stack + 2": Option(card.OWN_AND_TWO, "bid your stack + 2"),
    "bid all": Option(card.ALL, "bid every disc"),
}
_OPENINGS = {
    "bid 1": Option(card.ONE_MORE, "bid 1"),
    "bid 2": Option(card.TWO_MORE, "bid 2"),
    "bid stack + 1": Option(card.OWN_AND_ONE, "bid your stack + 1"),
}
_RAISES = {
    "pass": Option(card.PASS, "pass"),
    "raise 1": Option(card.ONE_MORE, "raise by 1"),
    "raise 2": Option(card.TWO_MORE, "raise by 2"),
}
_TURNS = {
    "turn right": Option(card.ON_RIGHT, "turn the next on your right"),
    "turn left": Option(card.ON_LEFT, "turn the next on your left"),
    "turn raiser": Option(card.RAISER, "turn a raiser", "Raiser"),
    "turn suspect": Option(card.SUSPECT, "turn a suspect", "Suspect"),
    "turn poorest": Option(card.POOREST, "turn whoever owns fewest, if 3 or less"),
    "turn stayer": Option(card.STAYER, "turn whoever stayed in to the highest bid"),
    "turn tallest": Option(card.TALLEST, "turn the tallest stack, if 2+"),
    "turn cheapest": Option(card.LOWEST_PRICE, "turn the lowest price", "Price"),
}
_LOSSES = {
    "give up flower": Option(card.GIVE_UP_FLOWER, "give up a flower"),
    "give up skull": Option(card.GIVE_UP_SKULL, "give up the skull"),
}
_AUCTION: tuple[str, ...] = ("need", "risk", "bidder_need", "bidder_point", "room", "waiting")
_AUCTION += ("danger", "bidder_danger", "threats")

SKULL_WORDS = Vocabulary(
    game="skull",
    title="Skull",
    size="players left",
    columns=(2, 3, 4, 5, 6),
    largest=skull.MAX_PLAYERS,
    facts=_FACTS,
    moments={
        "first_disc": Moment(
            skull.LAYING,
            "Your first disc",
            (*_ALWAYS, "has_skull", "suspects", "leads", "last", "suspected"),
            _LAYS,
            "lay flower",
            "the skull",
        ),
        "before_bids": Moment(
            skull.OPENING,
            "Before any bid",
            (
                *_LAID,
                "has_skull",
                "skull_on_top",
                "suspects",
                "leads",
                "last",
                "suspected",
                "cheapest",
            ),
            _LAYS | _OPENINGS | _BIDS,
            "bid 1",
        ),
        "after_a_bid": Moment(
            skull.BIDDING,
            "After a bid",
            (*_LAID, *_AUCTION, "has_skull", "skull_on_top"),
            _RAISES | _BIDS,
            "pass",
        ),
        "turning": Moment(
            skull.TURNING,
            "Turning rivals' discs",
            ("count",),
            _TURNS,
            "turn right",
            closers=("turn right", "turn left", "turn stayer", "turn cheapest"),
        ),
        "own_skull": Moment(
            skull.GIVING_UP,
            "You turned your own skull",
            ("point", "discs", "rival_points"),
            _LOSSES,
            "give up flower",
            "the skull",
        ),
    },
    glossary={
        "Need": "the bid + 1, less your stack: the rivals' discs that a raise would have you turn.",
        "Raiser": "one who has bid 2 or more in this round.",
        "Suspect": "one who owns 1 or 2 discs, and has shown no skull since last losing one.",
        "Safe discs": "all those in the stacks of rivals who are raisers or suspects.",
        "Risk": "the next bid, less your stack, less the safe discs.",
        "Price": "of each disc in a stack: 1 for a raiser; else 2 in a stack of 2+; else 5 if its "
        "owner has passed; else 3. For a suspect it is 1 less, or 0 if that is their last disc.",
        "Danger": "the prices of the cheapest rivals' discs that you would need to turn if you "
        "raised by 1, added up. The bidder's is the same sum for the bid as it stands.",
        "Room": "the discs on the table, less the bid.",
        "Extra discs": "those on the table beyond one for each player.",
        "Others still in": "rivals who have not passed, not counting the bidder.",
        "Count": "over the match, +1 for each flower and \N{MINUS SIGN}1 for each skull that "
        "anyone turns in a rival's stack.",
    },
    footnote="Your stack is the discs that you have down. "
    "Of equal rivals, take the nearest on "
    "your right (play goes left).",
    new_policy=lambda rows, rules: SkullCardPolicy(rows, rules.flowers + 1),
)
