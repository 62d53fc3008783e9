"""The opponents that a person can pick, each with a line on its style."""

from collections.abc import Sequence

from bluffkit.play.narration import SECOND_PERSON
from bluffkit.players.cards.card import CARD
from bluffkit.players.people.family import PERSON
from bluffkit.players.shark.seats import SHARK
from bluffkit.policies.solved import SOLVED
from bluffkit.solvers.search.shipped import SEARCH

_OF_ANY_GAME = {
    "novice": "An easy game: it often misjudges a position.",
    "casual": "A fair game: it misjudges now and then.",
    "sharp": "A hard game: it seldom slips.",
    SOLVED: "Plays the solved table. It does not adapt to you.",
    SEARCH: "Thinks ahead from the position on the table, and takes you for a solver.",
    PERSON: "A modelled human, with new habits in every match.",
    SHARK: "The strongest: it learns your habits as you play, and uses them.",
    CARD: "Follows a strategy that fits on one page.",
}
STYLES = {
    "dice": {
        **_OF_ANY_GAME,
        "fool": "Never looks at its dice, and bids low at random.",
        "sailor": "Creeps up one die at a time, and trusts the odds.",
        "gambler": "Believes what you bid, and builds on it.",
        "teacher": "Works out the odds, and bids exactly what it expects.",
        "student": "A network that learned by playing. It studies you at every showdown.",
        "captain": "Cheats: it sees every die on the table.",
        "stranger": "One of the other bots in disguise, and perhaps the cheat.",
    },
    "skull": {
        **_OF_ANY_GAME,
        "counter": "No tricks: bids what the odds support.",
        "trapper": "Lays its skull and opens at 1, hoping to be outbid.",
        "decoy": "Lays a flower and opens at 1, to be taken for a trapper.",
        "blind": "Lays its discs without looking.",
        "sentry": "Keeps its skull on top.",
        "habit": "Lays the same disc round after round, then switches.",
        "bluffer": "Raises by one with its skull down.",
        "turtle": "Takes no risk until others have lost discs.",
        "feigner": "Passes on a low bid with only flowers down.",
        "berserker": "Opens at everything while few discs are down.",
        "gardener": "Piles up flowers to bid high.",
    },
}


def title_of(player: str) -> str:
    if player == SOLVED:
        return "Solver"
    is_ours = any(player in styles for styles in STYLES.values())
    return player.title() if is_ours else player


def seat_names(person: str, players: Sequence[str]) -> list[str]:
    """The person's first. Twins are numbered, and so nobody can be taken for another."""
    titles = list(map(title_of, players))
    names = [
        title + f" {titles[: seat + 1].count(title)}" * (titles.count(title) > 1)
        for seat, title in enumerate(titles)
    ]
    own = " ".join(person.split())
    if own.casefold() in ("", SECOND_PERSON.casefold()):
        return [SECOND_PERSON, *names]
    is_taken = own.casefold() in {name.casefold() for name in (*titles, *names)}
    return [own + " (you)" * is_taken, *names]
