"""The blocks of a blueprint of scores, as records. Their moves are heights, each with its score."""

import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import (
    CLUE_PARTS,
    CLUES,
    COUNTS,
    FEATURES,
    HEIGHTS,
    LOWEST,
)
from bluffkit.abstractions.layers import Abstraction
from bluffkit.policies.dice.prospects import STRENGTHS
from bluffkit.policies.dice.scores import DOUBLING, ScoreBlueprint, first_codes
from bluffkit.policies.export.blueprints import FULL_TABLE, Words, read_layer, spell_layer
from bluffkit.policies.export.records import (
    HEIGHT,
    PART,
    STRENGTH,
    Batch,
    Filter,
    Record,
    batch_of,
    unreadable,
)
from bluffkit.runtime.errors import InputError

_WORDS = Words(FEATURES, {}, [f"{HEIGHT} {LOWEST + place}" for place in range(HEIGHTS)])
_HANDS = [f"holding {count}" for count in range(COUNTS)]
_CLUE, _PARTS = "clue", [f"{PART} {part}" for part in range(CLUE_PARTS)]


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
    for key in np.flatnonzero(blueprint.clues.any(axis=1)).tolist():
        parts = dict(zip(_PARTS, blueprint.clues[key].tolist(), strict=True))
        yield batch_of([Record(FULL_TABLE, f"{_CLUE} {key}", "", 1.0, parts)])
    for kind, key in () if wanted.is_terse else np.argwhere(blueprint.strength).tolist():
        moves = {STRENGTH: float(blueprint.strength[kind, key])}
        yield batch_of([Record(FULL_TABLE, f"{STRENGTH} {kind} {key}", "", 1.0, moves)])


def read_scores(about: Mapping[str, Any], records: Iterable[Record]) -> ScoreBlueprint:
    every, split = tuple(map(tuple, about["layers"])), int(about["raise_layers"])
    layers = Abstraction(every[:split]), Abstraction(every[split:])
    firsts, numbers = first_codes(layers), {f"layer {n}": n for n in range(len(every))}
    blocks, reach = dict[int, NDArray[np.int16]](), dict[int, float]()
    clues, strength = np.zeros((CLUES, CLUE_PARTS), np.int8), np.zeros(STRENGTHS, np.float16)
    for record in records:
        try:
            if record.position.startswith(STRENGTH):
                _, kind, key = record.position.split()
                strength[int(kind), int(key)] = min(max(record.moves[STRENGTH], -1e4), 1e4)
            elif record.position.startswith(_CLUE):
                _fill(clues[int(record.position.removeprefix(_CLUE))], _PARTS, record)
            else:
                name, told = record.position.split(";")
                code = firsts[numbers[name]] + read_layer(_WORDS, every[numbers[name]], told)
                block = blocks.setdefault(code, np.zeros((HEIGHTS, COUNTS), np.int16))
                _fill(block[:, _HANDS.index(record.hand)], _WORDS.slots, record)
                reach[code] = record.reach
        except (LookupError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
    codes = sorted(blocks)
    return ScoreBlueprint(
        layers,
        int(about["fewest_players"]),
        np.array(codes, np.uint32),
        np.array([blocks[code] for code in codes], np.int16).reshape(-1, HEIGHTS, COUNTS),
        np.array([reach[code] for code in codes], np.float32),
        clues,
        strength,
    )


def _fill(numbers: NDArray[np.signedinteger], names: Sequence[str], record: Record) -> None:
    most = np.iinfo(numbers.dtype).max
    for name, number in record.moves.items():
        if not (-most - 1 <= number <= most and number == int(number)):
            raise InputError(f"the numbers at {record.place} must be whole, and within {most:,}")
        numbers[names.index(name)] = number
