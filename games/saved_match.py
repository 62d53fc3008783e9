"""A person's match as a JSON file: its finished rounds, in words.

Version 2 is for a match at a real table, where anyone may open and some secrets were never seen.
The referee is then given secrets that fit what was seen, and nothing that a review says depends
on which.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from bluffkit.rules.parameters import Rules, parse_rules
from bluffkit.rules.referee import TERMINAL, YOU
from bluffkit.runtime.archive import Format, reading, require
from bluffkit.runtime.errors import InputError, check_whole, printable, shown
from bluffkit.runtime.files import read_users_text, refusing_bad_paths, write_text

MATCH = Format("match", 2)
MAX_BYTES = 200_000
MAX_CHOICES = 1000
_LONGEST_NAME = 200  # an opponent's may be a path


class Choice(NamedTuple):
    """One of the person's moves, where they had more than one."""

    round: int  # from 1
    spot: Any  # a `Spot`
    move: str


class SavedMatch(NamedTuple):
    names: list[str]  # the person's first
    opponents: list[str]  # as they were asked for; reading never resolves them
    match: Any  # after its last finished round
    choices: list[Choice]
    rounds: Sequence[Mapping[str, Any]]  # as the file has them
    opener: int | None = None  # of a match at a real table

    @classmethod
    def of(cls, match: Any, names: Sequence[str], opponents: Sequence[str]) -> Self:
        rounds = match.rules.spec.record.rounds_of(match)
        return cls(list(names), list(opponents), *_replayed(match.rules, rounds, 0), rounds)

    @property
    def winner(self) -> int | None:
        """Where a single round has several, the first, which is the person unless they lost."""
        payoffs: list[float] = self.match.returns()
        return payoffs.index(max(payoffs)) if self.match.turn == TERMINAL else None

    @property
    def text(self) -> str:
        """A line for each round."""
        about = {"game": str(self.match.rules), "names": self.names, "opponents": self.opponents}
        header = MATCH.stamp(
            about | ({"version": 1} if self.opener is None else {"opener": self.opener})
        )
        lines = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in header.items())
        rounds = ",\n".join(f"  {json.dumps(each)}" for each in self.rounds)
        return f'{{\n{lines} "rounds": [\n{rounds}\n ]\n}}\n'

    @refusing_bad_paths()
    def write(self, path: str | os.PathLike[str]) -> None:
        write_text(Path(path), self.text)


@refusing_bad_paths()
def read_match(path: str | os.PathLike[str]) -> SavedMatch:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"there is no saved match at {path}")
    _check_size(path.stat().st_size, path)
    return parse_match(read_users_text(path), path)


def parse_match(text: str, path: Path) -> SavedMatch:
    """The path only names it in messages."""
    _check_size(len(text), path)
    with reading(path, MATCH):
        data = json.loads(text)
        check_whole(f"{path}: version", data["version"], 1, 999)
        MATCH.check(data, path)
        try:
            return checked_match(data)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def checked_rules(game: str) -> Rules:
    """Those of one of our games, so never a file."""
    rules = parse_rules(game)
    if rules is None or not rules.spec.has("spot"):
        raise InputError(f"you can play perudo, dice or skull, not {game:.60}")
    return rules


def choices_in(match: Any, actions: Sequence[int]) -> Iterator[Choice]:
    """The person's, among these actions from this point of a match."""
    spot, record = match.rules.spec.spot, match.rules.spec.record
    for action in actions:
        if match.turn == YOU and len(match.legal_actions()) > 1:
            yield Choice(
                len(match.past) + 1, spot.in_match(match), record.spell_action(match, action)
            )
        match = match.after(action)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1000} KB, so it is not a saved match")


def checked_match(data: Mapping[str, Any]) -> SavedMatch:
    rules = checked_rules(data["game"])
    names = _names(data, "names", rules.players)
    opponents = _names(data, "opponents", rules.players - 1)
    rounds, opener = data["rounds"], data.get("opener")
    require(isinstance(rounds, list))
    check_whole("opener", opener or 0, 0, rules.players - 1)
    return SavedMatch(names, opponents, *_replayed(rules, rounds, opener or 0), rounds, opener)


def _names(data: Mapping[str, Any], key: str, count: int) -> list[str]:
    names = data[key]
    if not isinstance(names, list) or list(map(type, names)) != [str] * count:
        raise InputError(f"{key} must be a list of {count} texts")
    return [printable(name)[:_LONGEST_NAME] for name in names]


def _replayed(
    rules: Rules, rounds: Sequence[Mapping[str, Any]], opener: int
) -> tuple[Any, list[Choice]]:
    record, choices = rules.spec.record, list[Choice]()
    match = rules.spec.referee.begin(rules, opener)
    for number, round_ in enumerate(record.completed(match, rounds), 1):
        try:
            if match.turn == TERMINAL:
                raise InputError("the match was already over")
            match = dealt = record.deal(match, round_)
            actions = []
            for move in round_["moves"]:
                if len(match.past) == number:
                    raise InputError(f"it was over before {shown(move)}")
                actions.append(record.read_action(match, move))
                match = match.after(actions[-1])
            if len(match.past) < number:
                raise InputError("its moves stop before its end")
        except InputError as error:
            raise InputError(f"round {number}: {error}") from None
        except KeyError as error:
            raise InputError(f"round {number} lacks its {error}, which every round needs") from None
        choices += choices_in(dealt, actions)
        if len(choices) > MAX_CHOICES:
            raise InputError(f"a review takes at most {MAX_CHOICES:,} choices")
    return match, choices
