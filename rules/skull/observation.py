"""Follow a match of Skull from one seat, which knows no secret but its own."""

from collections.abc import Sequence

from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position, Standing
from bluffkit.rules.skull.match import objection
from bluffkit.rules.skull.public import after_outcome
from bluffkit.rules.skull.words import Seen
from bluffkit.runtime.errors import InputError, check_whole


def checked_standing(
    rules: SkullRules, discs: Sequence[int] | None, scores: Sequence[int] | None, starter: int
) -> Standing:
    discs = [rules.flowers + 1] * rules.players if discs is None else discs
    scores = [0] * rules.players if scores is None else scores
    for name, counts, most in (
        ("discs", discs, rules.flowers + 1),
        ("scores", scores, rules.wins - 1),
    ):
        if len(counts) != rules.players:
            raise InputError(f"{name} needs a number for each of the {rules.players} seats")
        for count in counts:
            check_whole(f"each of the {name}", count, 0, most)
    check_whole("starter", starter, 0, rules.players - 1)
    if not discs[starter] or sum(map(bool, discs)) < 2:
        raise InputError("the starter and at least one other player must have a disc")
    return Standing(tally.pack(map(int, discs)), tally.pack(map(int, scores)), starter, rules.wins)


def after_seen(
    rules: SkullRules, position: Position, seat: int, secret: int, seen: Seen
) -> tuple[Position, int]:
    """The position and the seat's own secret, or an InputError if the move cannot have been."""
    if skull.is_won(position.standing):
        raise InputError("the match is over, so nobody can move")
    action = seen.action
    mover = skull.mover(position)
    is_private = action < skull.TURN and action != skull.PASS
    # Taking another player to have only flowers allows it every move that can be seen.
    held = secret if mover == seat else skull.NO_SKULL
    kind = 3 << action if seen.is_hidden else 1 << action
    if not _possible_actions(position, held) & kind and (
        mover == seat or action != skull.LAY_SKULL
    ):
        raise InputError(objection(position, action))
    if is_private and seen.is_hidden == (mover == seat):
        what = "say which disc it is" if seen.is_hidden else "you cannot see which disc it is"
        raise InputError(f"seat {mover} is to move and you are seat {seat}, so {what}")
    if position.phase == skull.TURNING:
        return _after_turn_seen(position, seat, secret, seen, rules.flowers), secret
    if not is_private:
        return skull.after_bid_or_pass(position, action), secret
    after, secrets = skull.after(position, secret * tally.one(seat), action)
    return after, tally.count(secrets, seat)


def _possible_actions(position: Position, secret: int) -> int:
    if position.phase != skull.LOSING:
        return skull.legal_actions(position, secret)
    chance = skull.chance_of_losing_skull(position, secret)
    return (chance < 1) << skull.GIVE_UP_FLOWER | (chance > 0) << skull.GIVE_UP_SKULL


def _after_turn_seen(
    position: Position, seat: int, secret: int, seen: Seen, flowers: int
) -> Position:
    owner = seen.action - skull.TURN
    height = tally.count(position.stacks - position.turned, owner)
    if skull.must_turn_own(position) and owner != position.seat:
        raise InputError(f"seat {position.seat} must turn its own discs first")
    if owner == seat and seen.shows_skull != (secret == height):
        raise InputError(f"the disc that you laid there is {'not ' * seen.shows_skull}your skull")
    if not seen.shows_skull and tally.count(position.turned, owner) == flowers:
        raise InputError(f"seat {owner} cannot have more than {flowers} flowers")
    return after_outcome(position, seen.outcome)
