"""A spot in Skull. Its moves may run over many rounds, since a lost disc is never shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bluffkit.play.narration import Narrator, View
from bluffkit.play.skull_record import read_skull_action
from bluffkit.play.skull_view import SPELLINGS, SkullWatcher
from bluffkit.play.spots import (
    Fields,
    Spot,
    read_number,
    read_numbers,
    read_switch,
    seat_labels,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch, objection
from bluffkit.rules.skull.observation import checked_standing
from bluffkit.rules.skull.words import (
    HIDDEN_LAY,
    match_seen,
    read_move,
    round_seen,
    spell_action,
)
from bluffkit.runtime.errors import InputError, check_whole, listed

_DISCS = ("flower", "skull")
_HABITS = {"flower": "lay a flower", "skull": "lay your skull", "bid": "bid", "pass": "pass"}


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
        moves, starter = tuple(match_seen(match, match.turn)), match.first_opening.seat
        return replace(cls.read(match.rules, {}), moves=moves, seat=match.turn, starter=starter)

    @classmethod
    def read(cls, rules: SkullRules, fields: Fields) -> Self:
        said = filter(str.strip, re.split("[,;]", fields.get("moves", "")))
        spot = cls(
            rules,
            tuple(SPELLINGS[read_move(move)] for move in said),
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

    @property
    def setup(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.FIELDS}

    @property
    def keywords(self) -> dict[str, Any]:
        is_from_start = self._standing == self.rules.start
        return {"seat": self.seat} if is_from_start else self.setup

    @property
    def scene(self) -> str:
        watcher = self._watched()[0]
        view, stars = watcher.view(), ("no star", "a star")
        own, rivals = view["seats"].pop(self.seat), view["seats"]
        laid = ["the skull" if disc == "skull" else "a flower" for disc in view["laid"]]
        if len(laid) > 1 and "skull" not in view["laid"]:
            laid = [f"{len(laid)} flowers"]
        owned = (
            f"{own['discs']} disc{'s' * (own['discs'] > 1)}{', no skull' * (not view['has_skull'])}"
        )
        leaders = sum(rival["score"] > 0 for rival in rivals)
        led = f", and {leaders} of your rivals had one" * (leaders > 0)
        standing = f"You had {owned} and {stars[own['score'] > 0]}{led}."
        if not laid:
            return f"Your first disc. {standing}"
        down = f"{view['on_table']} discs down, yours {listed(laid, 'and then')}"
        task = {
            "opening": f"No bid yet, with {down}",
            "bidding": f"Facing a bid of {view['bid']}, with {down}",
            "turning": f"Turning disc {tally.total(watcher.position.turned) + 1} of {view['bid']}",
        }
        return f"{task.get(view['phase'], 'Giving up a disc')}. {standing}"

    def view(self, names: Sequence[str] = ()) -> View:
        watcher, rounds = self._watched(names)
        return watcher.whole_view(rounds)

    def named(self, names: Sequence[str]) -> list[str]:
        return list(names)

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

    def _watched(self, names: Sequence[str] = ()) -> tuple[SkullWatcher, list[list[str]]]:
        narrator = Narrator(seat_labels(names, self.rules.players, self.seat), self.seat)
        watcher = SkullWatcher(self.rules, narrator, self._standing, self.has_skull)
        return watcher, watcher.see_all(self.moves)
