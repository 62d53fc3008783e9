"""The blocks of a blueprint of scores, as records. Their moves are heights, each with its score."""

import bisect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from bluffkit.abstractions.dice_move_features import COUNTS, FEATURES, HEIGHTS, LOWEST
from bluffkit.abstractions.layers import Abstraction
from bluffkit.policies.dice.scores import DOUBLING, ScoreBlueprint, first_codes
from bluffkit.policies.export.blueprints import FULL_TABLE, Words, read_layer, spell_layer
from bluffkit.policies.export.records import HEIGHT, Batch, Filter, Record, batch_of, unreadable
from bluffkit.runtime.errors import InputError

_WORDS = Words(FEATURES, {}, [f"{HEIGHT} {LOWEST + place}" for place in range(HEIGHTS)])
_HANDS = [f"holding {count}" for count in range(COUNTS)]
_MOST = np.iinfo(np.int16).max


def describe_scores(blueprint: ScoreBlueprint) -> dict[str, Any]:
    raises, calls = blueprint.layers
    return {
        "fewest_players": blueprint.fewest,
        "layers": raises.layers + calls.layers,
        "raise_layers": len(raises.layers),
        "doubling": DOUBLING,
    }


def score_batches(blueprint: ScoreBlueprint, wanted: Filter) -> Iterator[Batch]:
    if not wanted.allows(FULL_TABLE):
        return
    layers, firsts = describe_scores(blueprint)["layers"], first_codes(blueprint.layers)
    kept = blueprint.keeping(blueprint.reach >= wanted.least_reach)
    for code, block, reach in zip(kept.code.tolist(), kept.score, kept.reach.tolist(), strict=True):
        layer = bisect.bisect_right(firsts, code) - 1
        position = f"layer {layer}; {spell_layer(_WORDS, layers[layer], code - firsts[layer])}"
        records = []
        for hand, scores in zip(_HANDS, block.T.tolist(), strict=True):
            moves = {name: score for name, score in zip(_WORDS.slots, scores, strict=True) if score}
            records += [Record(FULL_TABLE, position, hand, reach, moves)] * bool(moves)
        if records:
            yield batch_of(records)


def read_scores(about: Mapping[str, Any], records: Iterable[Record]) -> ScoreBlueprint:
    every, split = tuple(map(tuple, about["layers"])), int(about["raise_layers"])
    layers = Abstraction(every[:split]), Abstraction(every[split:])
    firsts, numbers = first_codes(layers), {f"layer {n}": n for n in range(len(every))}
    blocks, reach = dict[int, Any](), dict[int, float]()
    for record in records:
        if not all(abs(score) <= _MOST and score == int(score) for score in record.moves.values()):
            raise InputError(f"the scores at {record.place} must be whole, and within {_MOST:,}")
        try:
            name, told = record.position.split(";")
            code = firsts[numbers[name]] + read_layer(_WORDS, every[numbers[name]], told)
            block = blocks.setdefault(code, np.zeros((HEIGHTS, COUNTS), np.int16))
            for move, score in record.moves.items():
                block[_WORDS.slots.index(move), _HANDS.index(record.hand)] = score
        except (KeyError, ValueError):
            raise unreadable(record) from None
        reach[code] = record.reach
    codes = sorted(blocks)
    return ScoreBlueprint(
        layers,
        int(about["fewest_players"]),
        np.array(codes, np.uint32),
        np.array([blocks[code] for code in codes], np.int16).reshape(-1, HEIGHTS, COUNTS),
        np.array([reach[code] for code in codes], np.float32),
    )
