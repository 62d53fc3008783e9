"""Enter a match that was played with real dice or discs, a step at a time."""

from collections.abc import Sequence

from bluffkit.games.saved_match import checked_match, checked_rules
from bluffkit.play.narration import Narrator, View
from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError, check_whole

MOST_STEPS = 3000


def entered(game: str, names: Sequence[str], opener: int, steps: Sequence[str]) -> View:
    """The table after these steps, what is `wanted` next, and the finished rounds as `saved`."""
    rules = checked_rules(game)
    check_whole("opener", opener, 0, rules.players - 1)
    if len(steps) > MOST_STEPS or len(names) != rules.players:
        raise InputError(f"it takes a name for each player, and at most {MOST_STEPS:,} steps")
    match = rules.spec.referee.begin(rules, opener)
    rounds, view = rules.spec.record.transcribe(match, steps, Narrator(names))
    about = {"game": game, "names": list(names), "opponents": list(names[1:]), "opener": opener}
    saved = checked_match(about | {"rounds": rounds})
    for seat, name in zip(view["seats"], names, strict=True):
        seat["name"] = name
    return dict(view) | {
        "game": rules.nickname,
        "rules": rules.defaults() | rules.parameters,
        "you": YOU,
        "round": len(rounds) + 1,
        "winner": saved.winner,
        "saved": saved.text if rounds else None,
    }
