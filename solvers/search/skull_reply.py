"""Price heads-up Skull's moves by the exact best reply to a rival who plays the table."""

from collections import defaultdict

from bluffkit.policies.policy import new_mix
from bluffkit.policies.ranges import Ranges
from bluffkit.policies.skull.subgames import (
    NO_SUBGAME,
    Subgames,
    subgame_actions,
    subgames_after,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.solvers.search.answer import Vector

Weights = dict[tuple[int, int], float]  # by the rival's subgame and its secret


def best_replies(
    subgames: Subgames, conceded: Vector, position: Position, secret: int, ranges: Ranges
) -> dict[int, float]:
    """The mover's chance to win after each move. Later rounds are worth what they concede."""
    seat, mix = position.seat, new_mix()
    rival = tally.next_seat(position.standing.discs, seat)

    def after(at: Position, own: int, weights: Weights, move: int | None) -> float:
        """This move of the seat's, or else whatever the rival or chance does."""
        seen: dict[tuple[Position, int], Weights] = defaultdict(lambda: defaultdict(float))
        for (subgame, held), weight in weights.items():
            secrets = own * tally.one(seat) + held * tally.one(rival)
            for action, chance in steps(at, subgame, secrets) if move is None else [(move, 1.0)]:
                then, kept = skull.after(at, secrets, action)
                parts = seen[then, tally.count(kept, seat)]
                parts[subgame, tally.count(kept, rival)] += weight * chance
        return sum(worth(*known, parts) for known, parts in seen.items())

    def steps(at: Position, subgame: int, secrets: int) -> list[tuple[int, float]]:
        held = tally.count(secrets, skull.mover(at))
        if at.phase == skull.LOSING:
            lost = skull.chance_of_losing_skull(at, held)
            return [(skull.GIVE_UP_FLOWER, 1 - lost), (skull.GIVE_UP_SKULL, lost)]
        count, _ = subgame_actions(subgames, subgame, at, held, mix.moves, mix.chances)
        return list(zip(mix.moves[:count], mix.chances, strict=False))

    def worth(at: Position, own: int, weights: Weights) -> float:
        if at.phase >= skull.SUCCEEDED:
            return sum(weight * later(at, own, *part) for part, weight in weights.items())
        if at.seat == rival or at.phase == skull.LOSING:
            return after(at, own, weights, None)
        legal = skull.actions_in(skull.legal_actions(at, own))
        return max(after(at, own, weights, move) for move in legal)

    def later(end: Position, own: int, subgame: int, held: int) -> float:
        if skull.is_won(standing := skull.standing_after(end)):
            return float(standing.starter == seat)
        has_skull, lacks = held != skull.NO_SKULL, int(own == skull.NO_SKULL)
        count = subgames_after(subgames, subgame, end, rival, has_skull, mix.moves, mix.chances)
        drawn = zip(mix.moves[:count], mix.chances, strict=False)
        return float(
            sum(p * (1 if each == NO_SUBGAME else conceded[each, lacks]) for each, p in drawn)
        )

    weights = {
        (int(ranges.private[rival, part]), held): weight
        for part in range(ranges.part_count[rival])
        for held, weight in enumerate(ranges.parts[rival, part].tolist())
        if weight
    }
    legal = skull.actions_in(skull.legal_actions(position, secret))
    return {move: after(position, secret, weights, move) for move in legal}
