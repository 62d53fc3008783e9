"""A blueprint of scores. Each move adds up an entry from every layer, and a softmax gives the mix.

docs/tables.md describes the arrays.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import dice_move_features as moves
from bluffkit.abstractions.dice_move_features import (
    CLUE_PARTS,
    CLUES,
    COUNTS,
    FEATURES,
    HEIGHTS,
    Evidence,
)
from bluffkit.abstractions.layers import MAX_SLOTS, Abstraction
from bluffkit.policies.blueprint_rows import NOBODY_LEFT
from bluffkit.policies.dice.prospects import STRENGTHS
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.runtime.archive import Arrays, is_index, require, vector
from bluffkit.runtime.portable import Buffer, portable, shared

DOUBLING = 16  # a move whose score is higher by this is made twice as often
RAREST = 7 * DOUBLING  # a move further than this behind the best is not made
NO_BLOCK = 0  # it holds zeros
_MOST_STEPS, _MOST_CODES = 80, 1 << 22
_ENDS_PLAN, _GOES_ON = -2, -1
_SURE = 1 << 22  # more than any sum of scores
_WIDE = 255  # in place of a stored score that a byte cannot hold
_STRONGEST = 100  # so that no exponential overflows
_MEMO = 1 << 14
_CHANCES = np.exp2(-np.arange(RAREST + 1) / DOUBLING)

Layers = tuple[Abstraction, Abstraction]  # for the raises, and for the calls


class Scores(NamedTuple):
    """Those of one or more blueprints, as kernels read them."""

    # [blueprint, is_call, step] a feature's number, its values, and its layer's first code if it
    # ends one
    plan: NDArray[np.int32]
    block: NDArray[np.int32]  # [code]
    score: NDArray[np.int16]  # [block, height, dice that count]
    clues: NDArray[np.int8]  # [blueprint * CLUES + key, part]
    fewest: NDArray[np.int64]  # [blueprint] players; with fewer left, another part plays
    # [hash] the scores of an option that were last worked out. A search meets the same ones over
    # and over. It is empty wherever threads share it.
    memo: NDArray[np.int64] = np.zeros((0, 0), np.int64)


def first_codes(layers: Layers) -> list[int]:
    """Of each layer, and then the number of codes."""
    spans = (math.prod(map(FEATURES.__getitem__, layer)) for own in layers for layer in own.layers)
    return [0, *itertools.accumulate(spans)]


def plan_of(layers: Layers) -> NDArray[np.int32]:
    plan, firsts = np.full((2, _MOST_STEPS, 3), _ENDS_PLAN, np.int32), iter(first_codes(layers))
    for steps, own in zip(plan, layers, strict=True):
        features = [name for layer in own.layers for name in layer]
        require(len(features) < _MOST_STEPS, len(own.layers) <= MAX_SLOTS, all(own.layers))
        ends = set(itertools.accumulate(map(len, own.layers)))
        for step, name in enumerate(features):
            first = next(firsts) if step + 1 in ends else _GOES_ON
            steps[step] = list(FEATURES).index(name), FEATURES[name], first
    return plan


@dataclass(frozen=True, eq=False)
class ScoreBlueprint:
    layers: Layers
    fewest: int  # players; with fewer left, the heads-up part plays
    code: NDArray[np.uint32]  # [block] ascending
    score: NDArray[np.int16]  # [block, height, dice that count]
    reach: NDArray[np.float32]  # [block] its share of the weight of all decisions in self-play
    clues: NDArray[np.int8] = field(default_factory=lambda: np.zeros((CLUES, CLUE_PARTS), np.int8))
    # As in `Prospects`. Advice needs it to price a move, but play does not.
    strength: NDArray[np.float16] = field(default_factory=lambda: np.zeros(STRENGTHS, np.float16))

    KIND = "scores"

    @functools.cached_property
    def arrays(self) -> Scores:
        block = np.full(first_codes(self.layers)[-1], NO_BLOCK, np.int32)
        block[self.code] = 1 + np.arange(len(self.code))
        score = np.concatenate([NO_SCORES.score, self.score])
        return Scores(plan_of(self.layers)[None], block, score, self.clues, np.array([self.fewest]))

    def keeping(self, wanted: NDArray[np.bool_]) -> Self:
        code, score, reach = self.code[wanted], self.score[wanted], self.reach[wanted]
        return replace(self, code=code, score=score, reach=reach)

    def to_arrays(self) -> Arrays:
        layers = [layer for own in self.layers for layer in own.layers]
        names = [name for layer in layers for name in layer]
        # Most scores are small, so a byte holds them once the sign is moved to the lowest bit.
        folded = (self.score.astype(np.int32) << 1 ^ self.score >> 15).transpose(2, 0, 1).ravel()
        known = np.flatnonzero(self.clues.any(axis=1))
        return {
            "clue_step": np.diff(known, prepend=0).astype(np.uint32),
            "clue": self.clues[known].T.ravel(),
            "code": self.code,
            "score": np.minimum(folded, _WIDE).astype(np.uint8),
            "wide_score": folded[folded >= _WIDE].astype(np.uint16),
            "rarity": np.rint(-4 * np.log2(self.reach.clip(2.0**-63, 1))).astype(np.uint8),
            "fact": np.array([list(FEATURES).index(name) for name in names], np.uint8),
            "first_fact": np.cumsum([0, *map(len, layers)], dtype=np.int32),
            "raise_layers": np.array([len(self.layers[0].layers)], np.uint8),
            "strength": self.strength.ravel(),
            "fewest_players": np.array([self.fewest], np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        code, first = vector(arrays, "code", np.uint32), vector(arrays, "first_fact", np.int32)
        narrow, rarity, facts = (
            vector(arrays, name, np.uint8) for name in ("score", "rarity", "fact")
        )
        names, fewest = [list(FEATURES)[fact] for fact in facts], int(arrays["fewest_players"][0])
        require(is_index(first, len(names)), len(rarity) == len(code), fewest in (2, 3))
        every = tuple(tuple(names[start:end]) for start, end in itertools.pairwise(first))
        split = int(arrays["raise_layers"][0])
        layers = Abstraction(every[:split]), Abstraction(every[split:])
        codes = first_codes(layers)[-1]
        require(codes <= _MOST_CODES, code < codes, code[1:] > code[:-1])
        plan_of(layers)  # which checks them
        folded, wide = narrow.astype(np.int32), vector(arrays, "wide_score", np.uint16)
        require(np.count_nonzero(narrow == _WIDE) == len(wide))
        folded[narrow == _WIDE] = wide
        folded = folded.reshape(COUNTS, len(code), HEIGHTS)
        score = (folded >> 1 ^ -(folded & 1)).astype(np.int16).transpose(1, 2, 0).copy()
        clues, known = (
            np.zeros((CLUES, CLUE_PARTS), np.int8),
            vector(arrays, "clue_step", np.uint32),
        )
        clues[known.cumsum()] = vector(arrays, "clue", np.int8).reshape(CLUE_PARTS, len(known)).T
        strength = arrays.get("strength", np.zeros(STRENGTHS)).astype(np.float16).reshape(STRENGTHS)
        require(np.abs(strength) < _STRONGEST)
        return cls(layers, fewest, code, score, np.exp2(rarity / np.float32(-4)), clues, strength)


NO_SCORES = Scores(
    np.full((1, 2, _MOST_STEPS, 3), _ENDS_PLAN, np.int32),
    np.zeros(0, np.int32),
    np.zeros((1, HEIGHTS, COUNTS), np.int16),
    np.zeros((CLUES, CLUE_PARTS), np.int8),
    np.array([NOBODY_LEFT]),
)


def join_scores(every: Sequence[Scores]) -> Scores:
    """A blueprint for each, in order. One that is given twice is stored once."""
    parts: dict[int, Scores] = {}
    code = block = 0
    for own in {id(own.score): own for own in every}.values():
        plan = own.plan.copy()
        plan[..., 2] += code * (plan[..., 2] >= 0)
        parts[id(own.score)] = own._replace(plan=plan, block=own.block + block)
        code, block = code + len(own.block), block + len(own.score)
    return Scores(
        np.concatenate([parts[id(own.score)].plan for own in every]),
        np.concatenate([own.block for own in parts.values()]),
        np.concatenate([own.score for own in parts.values()]),
        np.concatenate([own.clues for own in every]),
        np.concatenate([own.fewest for own in every]),
    )


def with_memo(scores: Scores) -> Scores:
    return scores._replace(memo=np.zeros((_MEMO, 2 + moves.MOST_QUANTITIES), np.int64))


def scores_as_views(scores: Scores) -> Scores:
    """Python reads a memory view far faster than an array."""
    views: list[Any] = [array.data for array in scores._replace(memo=NO_SCORES.memo)]
    return Scores._make(views)


@portable
def list_codes(plan: Buffer, blueprint: int, is_call: int, features: Buffer, codes: Buffer) -> int:
    """Fill in each layer's code for these features. Returns how many there are."""
    count = code = 0
    for step in range(_MOST_STEPS):
        first = plan[blueprint, is_call, step, 2]
        if first == _ENDS_PLAN:
            break
        code = (
            code * plan[blueprint, is_call, step, 1] + features[plan[blueprint, is_call, step, 0]]
        )
        if first != _GOES_ON:
            codes[count], count, code = first + code, count + 1, 0
    return count


@shared
def scored_moves(
    scores: Scores, blueprint: int, position: Position, evidence: Evidence, hand: int, mix: Mix
) -> int:
    """Fill in the hand's moves. Returns how many there are."""
    ladder, memo, count, is_described = position.ladder, scores.memo, 0, False
    key = _key(blueprint, position, evidence) if len(memo) else 0
    for number in range(moves.option_count(position)):
        face = number + 1 if number < ladder.sides else dice.face_of(ladder, position.bid)
        held = dice.matches(ladder, hand, face)
        tag = key + number * COUNTS + held
        if len(memo) and memo[tag % _MEMO, 0] == tag:
            count = _recall(memo[tag % _MEMO], mix, count)
            continue
        if not is_described:
            moves.describe_position(
                position, evidence, scores.clues, blueprint * CLUES, mix.scratch.features
            )
        first, is_described = count, True
        count = _score_option(scores, blueprint, position, evidence, number, held, mix, count)
        if len(memo):
            _note(memo[tag % _MEMO], tag, mix, first, count)
    return _softmax(mix, count)


@portable
def _score_option(
    scores: Scores,
    blueprint: int,
    position: Position,
    evidence: Evidence,
    number: int,
    held: int,
    mix: Mix,
    count: int,
) -> int:
    """Add its moves to the mix, with their scores for chances.

    A call that cannot be right is never made, and one that cannot be wrong always is.
    """
    features, blocks = mix.scratch
    option, base = moves.describe_option(position, evidence, number, features), 0
    quantity = option.least
    if option.is_call:
        call = moves.move_of(position, number, option, quantity)
        may_be_right, may_be_wrong = dice.chances_of_call(position, call, held)
        quantity, base = quantity + (not may_be_right), _SURE * (not may_be_wrong)
    if quantity > option.last:
        return count
    layers = list_codes(scores.plan, blueprint, option.is_call, features, blocks)
    for layer in range(layers):
        blocks[layer] = scores.block[blocks[layer]]
    while quantity <= option.last:
        height, score = moves.height_of(option, quantity), base
        for layer in range(layers):
            score += int(scores.score[blocks[layer], height, held])
        mix.moves[count], mix.chances[count] = (
            moves.move_of(position, number, option, quantity),
            score,
        )
        quantity, count = max(quantity + 1, option.first), count + 1
    return count


@portable
def _softmax(mix: Mix, count: int) -> int:
    best, kept = mix.chances[0], 0
    for index in range(count):
        best = max(best, mix.chances[index])
    for index in range(count):
        behind = int(best - mix.chances[index])
        if behind <= RAREST:
            mix.moves[kept], mix.chances[kept] = mix.moves[index], float(_CHANCES[behind])
            kept += 1
    return normalised(mix.chances, kept)


@portable
def _key(blueprint: int, position: Position, evidence: Evidence) -> int:
    """A hash of all that the features are made from."""
    ladder, key = position.ladder, 1
    small = ((blueprint * 256 + position.bid) * 256 + evidence.under) * 8 + position.seat
    small = (small * 2 + ladder.is_palifico) * 4 + ladder.calls
    for part in (
        small,
        position.dice,
        position.ledger.full,
        evidence.bids,
        evidence.contexts,
        evidence.older,
    ):
        key = (key + part) * 0x2545F4914F6CDD1D & (1 << 62) - 1
        key ^= key >> 29
    return key


@portable
def _note(entry: Buffer, tag: int, mix: Mix, first: int, end: int) -> None:
    entry[0], entry[1] = tag, end - first
    for index in range(first, end):
        entry[2 + index - first] = int(mix.chances[index]) << 8 | mix.moves[index]


@portable
def _recall(entry: Buffer, mix: Mix, count: int) -> int:
    for index in range(entry[1]):
        mix.moves[count + index] = entry[2 + index] & 0xFF
        mix.chances[count + index] = entry[2 + index] >> 8
    return int(count + entry[1])
