"""An abstraction that a user wrote: read it, check it, and tabulate its functions.

`known` is a game's module of features, such as abstractions/dice_features.py.
"""

import inspect
import itertools
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bluffkit.abstractions.layers import (
    ACTION_SETS,
    MAX_CODE,
    MAX_SLOTS,
    MOST_CASES,
    MOST_INPUTS,
    MOST_OWN,
    NO_MOVE,
    Abstraction,
    Tabulated,
)
from bluffkit.runtime.errors import InputError, check_choice, listed, shown, suggestion
from bluffkit.runtime.settings_file import ENDINGS, plain_keys, read_toml

AbstractionSpec = Abstraction | str | os.PathLike[str]
DEPTH, REACH, CHANCE = "depth", "reach", "p_"  # a lookup table's other columns; the last a prefix
_EXAMPLE = 'layers = [["face", "margin"], ["own_dice"]]'
_MOST_LABELS = 1_000
_NAME, _LABEL = re.compile(r"[a-z][a-z0-9_]{0,39}"), re.compile(r"-?\d{1,9}|[a-z][a-z0-9_]{0,39}")


def is_own(spec: object) -> bool:
    """If not, it can only be the name of one of ours."""
    return isinstance(spec, Abstraction | os.PathLike) or str(spec).lower().endswith(ENDINGS)


def abstraction_for(known: Any, spec: AbstractionSpec) -> Abstraction:
    if not is_own(spec):
        check_choice("abstraction, unless it is a file NAME.toml,", spec, known.ABSTRACTIONS)
        named: Abstraction = known.ABSTRACTIONS[spec]
        return named
    if isinstance(spec, Abstraction):
        return _checked(known, spec)
    written = plain_keys(read_toml(Path(spec), _EXAMPLE), spec)
    try:
        for key in written:
            check_choice("each key", key, ("layers", "actions"))
        check_choice("actions", actions := _plain(written.get("actions", "plain")), ACTION_SETS)
        return _checked(known, Abstraction(written.get("layers", ()), actions=actions))
    except InputError as error:
        raise InputError(f"{spec}: {error}") from None


def labels_of(known: Any, feature: str) -> Sequence[str]:
    return known.LABELS.get(feature) or [str(value) for value in range(known.FEATURES[feature])]


def _plain(name: object) -> Any:
    return re.sub(r"[\s-]+", "_", name.strip().lower()) if isinstance(name, str) else name


def _checked(known: Any, given: Abstraction) -> Abstraction:
    layers = [[layer] if isinstance(layer, str) else layer for layer in _list(given.layers)]
    layers = [tuple(map(_plain, _list(layer))) for layer in layers]
    if len(given.features) > MOST_OWN or len(given.own_actions) > MAX_SLOTS:
        raise InputError(f"one may have {MOST_OWN} features and {MAX_SLOTS} actions of its own")
    for name in (*given.features, *given.own_actions):
        if not _NAME.fullmatch(str(name)):
            raise InputError(
                f"{shown(name)} must be a short name of lower-case letters, digits and _"
            )
    for name in given.features:
        if name in (*known.FEATURES, DEPTH, REACH) or name.startswith(CHANCE):
            raise InputError(f"{name} is taken, so a feature of your own needs another name")
    names = [name for layer in layers for name in layer]
    for name in names:
        _check_feature(name, [*known.FEATURES, *given.features])
        if names.count(name) > 1:
            raise InputError(f"the layers give {name} twice")
    features = {name: _feature(known, name, own) for name, own in given.features.items()}
    actions = {name: _action(known, name, own) for name, own in given.own_actions.items()}
    if not actions:
        check_choice("actions, unless they are your own,", given.actions, ACTION_SETS)
    checked = Abstraction(tuple(layers), features, actions or given.actions)
    sizes = checked.sizes(known.FEATURES)
    for layer in layers:
        if math.prod(sizes[name] for name in layer) > MAX_CODE:
            raise InputError(f"the layer of {listed(layer, 'and')} has too many cases; split it")
    return checked


def _list(given: Any) -> Sequence[Any]:
    if not isinstance(given, list | tuple) or not given:
        raise InputError(f"it needs lists of features, none of them empty, as in {_EXAMPLE}")
    return given


def _check_feature(name: Any, allowed: list[str]) -> None:
    if name not in allowed:
        raise InputError(
            f"this game has no feature {shown(name)}{suggestion(str(name), allowed) or '.'} "
            f"Its features are {', '.join(allowed)}"
        )


def _answers(known: Any, name: str, function: Callable[..., Any]) -> tuple[tuple[str, ...], Any]:
    """Its inputs, and its answer for every combination of their values."""
    if not callable(function):
        raise InputError(f"{name} must be a function of the game's features, not {shown(function)}")
    parameters = inspect.signature(function).parameters.values()
    inputs = tuple(each.name for each in parameters if each.default is each.empty)
    for feature in inputs:
        _check_feature(feature, list(known.FEATURES))
    cases = math.prod(known.FEATURES[feature] for feature in inputs)
    if cases > MOST_CASES or len(inputs) > MOST_INPUTS:
        raise InputError(
            f"{name} has {len(inputs)} parameters with {cases:,} cases between them, and may have "
            f"{MOST_INPUTS} with {MOST_CASES:,}"
        )
    values = (map(value_of, labels_of(known, feature)) for feature in inputs)
    answers = []
    for case in itertools.product(*values):
        try:
            answers.append(function(*case))
        except Exception as error:
            given = ", ".join(map("{}={!r}".format, inputs, case))
            raise InputError(f"{name} must answer every case, but at {given}: {error!r}") from error
    return inputs, answers


def value_of(label: str) -> int | str:
    return int(label) if label.lstrip("-").isdigit() else label


def _feature(known: Any, name: str, function: Any) -> Tabulated:
    if isinstance(function, Tabulated):
        return function
    inputs, answers = _answers(known, name, function)
    texts = [
        _plain(a) if isinstance(a, str) else str(int(a) if a in (0, 1) else a) for a in answers
    ]
    labels = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    for label in labels:
        if not _LABEL.fullmatch(label) or len(labels) > _MOST_LABELS:
            raise InputError(
                f"{name} must give whole numbers or short words, at most {_MOST_LABELS:,} "
                f"different ones; it gives {len(labels):,}, such as {shown(label)}"
            )
    return Tabulated(inputs, np.array([labels[text] for text in texts], np.int16), tuple(labels))


def _action(known: Any, name: str, function: Any) -> Tabulated:
    if isinstance(function, Tabulated):
        return function
    if not hasattr(known, "code_of"):
        raise InputError("only dice and Skull take abstract actions of your own")
    inputs, answers = _answers(known, name, function)
    try:
        codes = [NO_MOVE if move is None else known.code_of(move) for move in answers]
    except InputError as error:
        raise InputError(f"the action {name}: {error}") from None
    return Tabulated(inputs, np.array(codes, np.int16))


def slots_of(known: Any, abstraction: Abstraction) -> Sequence[str]:
    """The names of its abstract actions."""
    by_set: Mapping[str, Sequence[str]] = getattr(known, "SLOTS_BY_SET", {})
    return list(abstraction.own_actions) or by_set.get(str(abstraction.actions), known.SLOTS)


def for_rules(rules: Any, abstraction: Abstraction) -> Abstraction:
    """With whatever a game adds for its house rules."""
    known = rules.spec.features
    return known.for_start(abstraction, rules.start) if hasattr(known, "for_start") else abstraction
