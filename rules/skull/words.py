"""Skull's moves in words, as one seat sees them."""

import functools
import re
from typing import NamedTuple

from bluffkit.rules import skull, tally
from bluffkit.rules.skull.match import Round, SkullMatch
from bluffkit.rules.skull.public import SHOWS_SKULL
from bluffkit.runtime.errors import InputError

HIDDEN_LAY, HIDDEN_LOSS = "disc", "lose"
_PLAIN = ("flower", "skull", "pass", "lose flower", "lose skull")
SECRET_WORDS = (
    "skull in hand",
    *(f"skull at {height}" for height in range(1, skull.MAX_DISCS + 1)),
    "no skull",
)
_SYNONYMS = {"lay": HIDDEN_LAY, "lay disc": HIDDEN_LAY, "lose disc": HIDDEN_LOSS}


class Seen(NamedTuple):
    action: int  # for a hidden disc, as if it were a flower
    is_hidden: bool = False
    shows_skull: bool = False  # a turned disc

    @property
    def outcome(self) -> int:
        """What the other seats see of it."""
        is_private = self.action in (skull.LAY_SKULL, skull.GIVE_UP_SKULL)
        return self.action - is_private + SHOWS_SKULL * self.shows_skull


def spell_action(action: int) -> str:
    if action > skull.BID:
        return f"bid {action - skull.BID}"
    return f"turn {action - skull.TURN}" if action >= skull.TURN else _PLAIN[action]


ACTIONS = {spell_action(action): action for action in range(skull.MAX_ACTIONS)}


@functools.lru_cache(1024)
def read_move(text: str) -> Seen:
    words = " ".join(re.findall(r"[^\W\d_]+|[0-9]+|[-.]", text.lower())).replace("give up", "lose")
    words = _SYNONYMS.get(words, f"bid {words}" if words.isdigit() else words.removeprefix("lay "))
    if words in (HIDDEN_LAY, HIDDEN_LOSS):
        return Seen(skull.LAY_FLOWER if words == HIDDEN_LAY else skull.GIVE_UP_FLOWER, True)
    turn, _, disc = words.rpartition(" ")
    if turn.startswith("turn") and turn in ACTIONS and disc in ("flower", "skull"):
        return Seen(ACTIONS[turn], shows_skull=disc == "skull")
    if words in ACTIONS and not words.startswith("turn"):
        return Seen(ACTIONS[words])
    raise InputError(
        f"{text!r:.40} is not a move; write flower, skull, disc, bid 2, pass, turn 1 flower, "
        "turn 1 skull, lose flower, lose skull or lose"
    )


def match_seen(match: SkullMatch, seat: int) -> list[str]:
    """The whole match so far, as a table's `lookup` takes it."""
    return [move for round_ in (*match.past, match.now) for move in round_seen(round_, seat)]


@functools.lru_cache(1024)
def round_seen(round_: Round, seat: int) -> tuple[str, ...]:
    afters = [*(position for position, _ in round_.moves[1:]), round_.position]
    steps = zip(round_.moves, afters, strict=False)
    return tuple(move for made, after in steps for move in _moves_seen(*made, after, seat))


def _moves_seen(before: skull.Position, action: int, after: skull.Position, seat: int) -> list[str]:
    """What one action shows this seat. The end of the bidding turns the challenger's own discs."""
    mover = skull.mover(before)
    if action in (skull.LAY_FLOWER, skull.LAY_SKULL) and mover != seat:
        return [HIDDEN_LAY]
    if action in (skull.GIVE_UP_FLOWER, skull.GIVE_UP_SKULL):
        return [spell_action(action) if mover == seat else HIDDEN_LOSS]
    is_turn = before.phase == skull.TURNING
    owner = action - skull.TURN if is_turn else after.auction.bidder
    discs = ["flower"] * tally.count(after.turned - before.turned, owner)
    if after.phase in (skull.GIVING_UP, skull.LOSING):
        discs[-1] = "skull"
    return [spell_action(action)] * (not is_turn) + [f"turn {owner} {disc}" for disc in discs]
