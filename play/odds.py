"""What the ranges say: the chance that the standing bid holds, and each opponent's likely hand."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bluffkit.rules import dice, skull, tally
from bluffkit.rules.dice.words import FACE_NAMES
from bluffkit.rules.skull.words import SECRET_WORDS
from bluffkit.runtime.figures import percent
from bluffkit.solvers.search.answer import Vector
from bluffkit.solvers.search.dice.reading import hands_at

LikelyHand = dict[str, Any]  # a seat, its range in words, and in numbers
_TELLING = 0.25  # dice more than is usual
_NOTABLE = 0.05


def likely_dice(position: dice.Position, seat: int, weights: Vector) -> LikelyHand:
    """In words, its most telling face and the standing bid's. In numbers, each face's dice."""
    hands, faces = hands_at(position, seat), range(1, position.ladder.sides + 1)
    counting, usual = hands.matches @ weights, hands.matches @ hands.chances
    named = [max(faces, key=lambda face: counting[face] - usual[face])]
    if position.bid != dice.NO_BID:
        named.append(dice.face_of(position.ladder, position.bid))

    def held(face: int) -> str:
        wilds = " with the wild dice" * (dice.faces_that_count(position.ladder, face) > 1)
        count = f"{counting[face]:.1f} {FACE_NAMES[face - 1]}{wilds}"
        return f"about {count}, where {usual[face]:.1f} is usual"

    telling = (face for face in dict.fromkeys(named) if counting[face] - usual[face] >= _TELLING)
    words = "; ".join(map(held, telling)) or "nothing in particular"
    chances = {str(face): float(weights @ tally.count(hands.tallies, face)) for face in faces}  # type: ignore[arg-type]
    return {"seat": seat, "words": words, "chances": chances}


def skull_odds(position: skull.Position, seat: int, secret: int, ranges: Sequence[Vector]) -> float:
    """If the bidding ended now. The bidder turns whichever stack looks safest to it."""
    bidder, public = position.auction.bidder, np.array(ranges)
    stacks, known = tally.unpack(position.stacks, len(ranges)), public.copy()
    known[seat] = np.arange(skull.SECRETS) == secret

    def is_safe(weights: Vector, owner: int, depth: int) -> float:
        return 1 - float(weights[owner, stacks[owner] - depth + 1 : stacks[owner] + 1].sum())

    depths = [0] * len(stacks)
    depths[bidder] = min(stacks[bidder], position.auction.bid)
    while sum(depths) < position.auction.bid:
        safest = max(
            (owner for owner, depth in enumerate(depths) if depth < stacks[owner]),
            key=lambda s: is_safe(public, s, depths[s] + 1) / (is_safe(public, s, depths[s]) or 1),
        )
        depths[safest] += 1
    return max(math.prod(is_safe(known, owner, depth) for owner, depth in enumerate(depths)), 0.0)


def likely_discs(position: skull.Position, seat: int, weights: Vector) -> LikelyHand:
    """Its numbers are the chance of each secret."""
    top = tally.count(position.stacks - position.turned, seat)
    places = {
        "skull on top": weights[top] * (top > 0),
        "skull deeper": weights[1:top].sum(),
        "skull in hand": weights[skull.IN_HAND],
        "skull lost": weights[skull.NO_SKULL],
        "skull shown": weights[top + 1 : skull.NO_SKULL].sum(),
    }
    ranked = sorted(places.items(), key=lambda pair: -pair[1])
    words = ", ".join(
        f"{place} {percent(chance)}" for place, chance in ranked if chance >= _NOTABLE
    )
    chances = {SECRET_WORDS[secret]: float(weights[secret]) for secret in np.flatnonzero(weights)}
    return {"seat": seat, "words": words, "chances": chances}
