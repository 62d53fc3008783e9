"""A person's match as a JSON file: every hand and move of its finished rounds, in words."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from bluffkit.play.dice_spots import DiceSpot, read_dice_action
from bluffkit.play.narration import YOU, printable
from bluffkit.play.skull_spots import SkullSpot, read_skull_action
from bluffkit.play.spots import Spot
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.words import CALL_NAMES, spell_move
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, parse_rules
from bluffkit.rules.referee import TERMINAL, replay
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import spell_action
from bluffkit.runtime.archive import Format, reading, require
from bluffkit.runtime.errors import InputError, check_whole, shown
from bluffkit.runtime.files import read_users_text, refusing_bad_paths, write_text

MATCH = Format("match", 1)
MAX_BYTES = 200_000
MAX_CHOICES = 1000
_LONGEST_NAME = 200  # an opponent's may be a path
Round = dict[str, Any]


class Choice(NamedTuple):
    """One of the person's moves, where they had more than one."""

    round: int  # from 1
    spot: Spot
    move: str


class SavedMatch(NamedTuple):
    names: list[str]  # the person's first
    opponents: list[str]  # as they were asked for; reading never resolves them
    match: DiceMatch | SkullMatch  # after its last finished round
    choices: list[Choice]

    @classmethod
    def of(
        cls, match: DiceMatch | SkullMatch, names: Sequence[str], opponents: Sequence[str]
    ) -> Self:
        rounds = _game_of(match.rules).rounds(match)
        return cls(list(names), list(opponents), *_replayed(match.rules, rounds))

    @property
    def winner(self) -> int | None:
        payoffs = self.match.returns()
        return payoffs.index(max(payoffs)) if self.match.turn == TERMINAL else None

    @property
    def text(self) -> str:
        """A line for each round."""
        rules = self.match.rules
        header = MATCH.stamp({"game": str(rules), "names": self.names, "opponents": self.opponents})
        lines = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in header.items())
        rounds = ",\n".join(f"  {json.dumps(each)}" for each in _game_of(rules).rounds(self.match))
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
            return _checked(data)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def checked_rules(game: str) -> Rules:
    """Those of a whole match of one of our games, so never a file."""
    rules = parse_rules(game)
    if rules is None:
        raise InputError(f"you can play perudo, dice or skull, not {game:.60}")
    if rules.is_one_round:
        raise InputError("you play whole matches, so leave single_round out")
    return rules


def spot_type(rules: Rules) -> type[Spot]:
    return _game_of(rules).spot


def choices_in(match: Any, actions: Sequence[int]) -> Iterator[Choice]:
    """The person's, among these actions from this point of a match."""
    game = _game_of(match.rules)
    for action in actions:
        if match.turn == YOU and len(match.legal_actions()) > 1:
            yield Choice(len(match.past) + 1, game.spot.in_match(match), game.spell(match, action))
        match = match.after(action)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1000} KB, so it is not a saved match")


def _checked(data: Mapping[str, Any]) -> SavedMatch:
    rules = checked_rules(data["game"])
    names = _names(data, "names", rules.players)
    opponents = _names(data, "opponents", rules.players - 1)
    require(isinstance(data["rounds"], list))
    return SavedMatch(names, opponents, *_replayed(rules, data["rounds"]))


def _names(data: Mapping[str, Any], key: str, count: int) -> list[str]:
    names = data[key]
    if not isinstance(names, list) or list(map(type, names)) != [str] * count:
        raise InputError(f"{key} must be a list of {count} texts")
    return [printable(name)[:_LONGEST_NAME] for name in names]


def _replayed(rules: Rules, rounds: Sequence[Round]) -> tuple[Any, list[Choice]]:
    game, choices = _game_of(rules), list[Choice]()
    match: Any = rules.first_match()
    for number, round_ in enumerate(rounds, 1):
        try:
            if match.turn == TERMINAL:
                raise InputError("the match was already over")
            match = dealt = game.deal(match, round_)
            actions = []
            for move in round_["moves"]:
                if len(match.past) == number:
                    raise InputError(f"it was over before {shown(move)}")
                actions.append(game.read(match, move))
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


def _dice_rounds(match: DiceMatch) -> list[Round]:
    return [
        {
            "hands": list(map(dice.faces_of, past.hands)),
            "moves": [*(_spell_dice(match, bid) for bid in past.bids), CALL_NAMES[past.is_calza]],
        }
        for past in match.past
    ]


def _deal_dice(match: DiceMatch, round_: Round) -> DiceMatch:
    hands, counts = round_["hands"], tally.unpack(match.to_roll, match.rules.players)
    if list(map(len, hands)) != list(counts):
        raise InputError(f"the hands must have {', '.join(map(str, counts))} dice")
    faces = [face for hand in hands for face in hand]
    for face in faces:
        check_whole("a die", face, 1, match.rules.sides)
    return replay(match, [face - 1 for face in faces])


def _spell_dice(match: DiceMatch, action: int) -> str:
    return spell_move(match.first_ladder, action)


def _skull_rounds(match: SkullMatch) -> list[Round]:
    return [{"moves": [spell_action(action) for _, action in past.moves]} for past in match.past]


class _Game(NamedTuple):
    spot: type[Spot]
    rounds: Callable[[Any], list[Round]]
    deal: Callable[[Any, Round], Any]
    read: Callable[[Any, str], int]
    spell: Callable[[Any, int], str]


_GAMES: dict[type, _Game] = {
    DiceRules: _Game(DiceSpot, _dice_rounds, _deal_dice, read_dice_action, _spell_dice),
    SkullRules: _Game(
        SkullSpot,
        _skull_rounds,
        lambda match, _: match,
        lambda _, move: read_skull_action(move),
        lambda _, a: spell_action(a),
    ),
}


def _game_of(rules: Rules) -> _Game:
    return _GAMES[type(rules)]
