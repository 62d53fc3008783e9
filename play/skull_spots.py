"""A spot in Skull. Its moves may run over many rounds, since a lost disc is never shown."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bluffkit.play.narration import SECOND_PERSON, Narrator, View
from bluffkit.play.skull_view import SkullWatcher
from bluffkit.play.spots import (
    Fields,
    IllegalMove,
    Round,
    Spot,
    read_number,
    read_numbers,
    read_switch,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch, objection
from bluffkit.rules.skull.observation import checked_standing
from bluffkit.rules.skull.words import (
    ACTIONS,
    HIDDEN_LAY,
    HIDDEN_LOSS,
    match_seen,
    read_move,
    round_seen,
    spell_action,
)
from bluffkit.runtime.errors import InputError, check_whole, listed

_DISCS = ("flower", "skull")
_HABITS = {"flower": "lay a flower", "skull": "lay your skull", "bid": "bid", "pass": "pass"}
_SPELLINGS = {
    read_move(move): move
    for action in (HIDDEN_LAY, HIDDEN_LOSS, *ACTIONS)
    for move in ([f"{action} {disc}" for disc in _DISCS] if "turn" in action else [action])
}


@dataclass(frozen=True)
class SkullSpot(Spot):
    FIELDS: ClassVar = ("seat", "discs", "scores", "starter", "has_skull")

    rules: SkullRules
    seat: int
    discs: tuple[int, ...]  # these and the rest are from before the first move
    scores: tuple[int, ...]
    starter: int
    has_skull: bool

    @classmethod
    def in_match(cls, match: SkullMatch) -> Self:
        moves = tuple(match_seen(match, match.turn))
        return replace(cls.read(match.rules, {}), moves=moves, seat=match.turn)

    @classmethod
    def read(cls, rules: SkullRules, fields: Fields) -> Self:
        said = filter(str.strip, re.split("[,;]", fields.get("moves", "")))
        spot = cls(
            rules,
            tuple(_SPELLINGS[read_move(move)] for move in said),
            read_number(fields, "seat", 0),
            read_numbers(fields, "discs", tally.unpack(rules.start.discs, rules.players)),
            read_numbers(fields, "scores", [0] * rules.players),
            read_number(fields, "starter", 0),
            read_switch(fields, "has_skull", True),
        )
        check_whole("seat", spot.seat, 0, rules.players - 1)
        own = tally.count(spot._standing.discs, spot.seat)
        check_whole("your number of discs", own, 1, rules.flowers + 1)
        if not spot.has_skull:
            check_whole("your number of discs, without the skull,", own, 1, rules.flowers)
        return spot

    @staticmethod
    def rounds_of(match: SkullMatch) -> list[Round]:
        return [
            {"moves": [spell_action(action) for _, action in past.moves]} for past in match.past
        ]

    @staticmethod
    def read_action(match: SkullMatch, text: str) -> int:
        return read_skull_action(text)

    @staticmethod
    def spell_action(match: SkullMatch, action: int) -> str:
        return spell_action(action)

    @property
    def setup(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.FIELDS}

    @property
    def keywords(self) -> dict[str, Any]:
        is_from_start = self._standing == self.rules.start
        return {"seat": self.seat} if is_from_start else self.setup

    @property
    def scene(self) -> str:
        view = self._watched()[0].view()
        laid = ["the skull" if disc == "skull" else "a flower" for disc in view["laid"]]
        if not laid:
            owned = view["seats"][self.seat]["discs"]
            return f"You were to lay your first disc, of {owned}."
        if len(laid) > 1 and "skull" not in view["laid"]:
            laid = [f"{len(laid)} flowers"]
        bid = f"the bid was {view['bid']}" if view["bid"] else "nobody had bid"
        return (
            f"You had laid {listed(laid, 'and then')}. "
            f"There were {view['on_table']} discs down, and {bid}."
        )

    def view(self) -> View:
        watcher, rounds = self._watched()
        view = watcher.view()
        for seat, name in zip(view["seats"], self._narrator.names, strict=True):
            seat["name"] = name
        onward = []
        for seen, move in _SPELLINGS.items():
            with suppress(InputError):
                watcher.after(seen)
                onward.append(move)
        return view | {
            "you": self.seat,
            "your_turn": watcher.is_your_turn,
            "round": watcher.round,
            "winner": watcher.winner,
            "turn": view["turn"] if watcher.winner is None else None,
            "log": [line for lines in rounds for line in lines],
            "rounds": rounds,
            "onward": onward,
        }

    def checked(self, move: str) -> str:
        action, watcher = read_skull_action(move), self._watched()[0]
        if spell_action(action) not in watcher.view()["legal"]:
            raise InputError(objection(watcher.position, action))
        return spell_action(action)

    def habit_of(self, move: str, better: str) -> str:
        (kind, *number), (best_kind, *best_number) = move.split(), better.split()
        if kind != best_kind:
            return f"{_HABITS[kind]} where it is better to {_HABITS[best_kind]}"
        if kind == "bid":
            return f"bid too {'high' if int(number[0]) > int(best_number[0]) else 'low'}"
        return f"{'turn' if kind == 'turn' else 'give up'} the wrong disc"

    def played_out(self, match: SkullMatch, round_: int) -> Self:
        rounds = match.past[: round_ + 1]
        return replace(self, moves=tuple(m for each in rounds for m in round_seen(each, self.seat)))

    def for_mover(self) -> Self | None:
        """Another player is asked from this round's start, and only before any disc is turned."""
        watcher, rounds = self._watched()
        position = watcher.position
        if watcher.is_your_turn:
            return self
        if watcher.winner is not None or position.phase >= skull.TURNING:
            return None
        seat, standing, moves = position.seat, position.standing, []
        discs, scores = (tuple(tally.unpack(t, self.rules.players)) for t in standing[:2])
        in_hand, layer = discs[seat], standing.starter
        for move in self.moves[len(self.moves) - len(rounds[-1]) :]:
            if read_move(move).action <= skull.LAY_SKULL:
                in_hand -= layer == seat
                move = _DISCS[in_hand == 0] if layer == seat else HIDDEN_LAY
                layer = tally.next_seat(standing.discs, layer)
            moves.append(move)
        return type(self)(self.rules, tuple(moves), seat, discs, scores, standing.starter, True)

    @property
    def _standing(self) -> skull.Standing:
        return checked_standing(self.rules, self.discs, self.scores, self.starter)

    @property
    def _narrator(self) -> Narrator:
        seats = range(self.rules.players)
        names = [SECOND_PERSON if seat == self.seat else f"Player {seat}" for seat in seats]
        return Narrator(names, self.seat)

    def _watched(self) -> tuple[SkullWatcher, list[list[str]]]:
        """After the moves, with a line for each, by round."""
        watcher = SkullWatcher(self.rules, self._narrator, self._standing, self.has_skull)
        rounds: list[list[str]] = [[]]
        for index, move in enumerate(self.moves):
            try:
                rounds[-1].append(watcher.see(move))
            except InputError as error:
                raise IllegalMove(index, error) from None
            if watcher.is_round_over:
                watcher.begin_round()
                rounds.append([])
        return watcher, rounds


def read_skull_action(text: str) -> int:
    """A person's own move, which may yet be illegal."""
    words = " ".join(text.lower().split())
    if words not in ACTIONS and read_move(text).is_hidden:
        raise InputError("say which disc: the flower or the skull")
    return ACTIONS[words] if words in ACTIONS else read_move(text).action
