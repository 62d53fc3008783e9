"""A match of Skull as it is written down: in a saved match, or step by step at a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from bluffkit.play.narration import Narrator, View
from bluffkit.play.skull_view import SPELLINGS, SkullWatcher
from bluffkit.rules import skull, tally
from bluffkit.rules.public import IMPOSSIBLE
from bluffkit.rules.referee import YOU
from bluffkit.rules.skull import Position, words
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import ACTIONS, Seen, read_move
from bluffkit.runtime.errors import InputError

Round = Mapping[str, Any]


def rounds_of(match: SkullMatch) -> list[Round]:
    return [
        {"moves": [words.spell_action(action) for _, action in past.moves]} for past in match.past
    ]


def completed(match: SkullMatch, rounds: Sequence[Round]) -> Sequence[Round]:
    """Rounds that have only what was `seen` get `moves`, with hidden discs that fit all of it."""
    if not any("seen" in round_ for round_ in rounds):
        return rounds
    watcher = _watcher(match, Narrator([""] * match.rules.players))
    steps = list[tuple[int, Position, Seen]]()
    for number, round_ in enumerate(rounds):
        try:
            for move in round_["seen"]:
                if watcher.is_round_over:
                    raise InputError(f"it was over before {move!r:.40}")
                steps.append((number, watcher.position, read_move(move)))
                watcher.see(move)
            if not watcher.is_round_over:
                raise InputError("its moves stop before its end")
        except InputError as error:
            raise InputError(f"round {number + 1}: {error}") from None
        watcher.begin_round()
    line = [(position, seen) for _, position, seen in steps]
    made = [iter(_own_actions(match, line, seat)) for seat in range(match.rules.players)]
    moves: list[list[str]] = [[] for _ in rounds]
    for number, position, _ in steps:
        action = next(made[skull.mover(position)])
        moves[number] += [words.spell_action(action)] * (not skull.must_turn_own(position))
    return [{"moves": each} for each in moves]


def _own_actions(match: SkullMatch, line: list[tuple[Position, Seen]], seat: int) -> list[int]:
    """One way in which the seat could have played, kept for each secret that it may have."""
    game: Any = match.rules.public_game()
    ways: dict[int, list[int]] = {skull.IN_HAND: []}
    for position, seen in line:
        is_own, onward = skull.mover(position) == seat, {}
        for action in (
            game.actions_behind(position, seen.outcome) if seen.is_hidden else [seen.action]
        ):
            for secret, way in ways.items():
                after = game.secret_after(position, seen.outcome, action, seat, secret)
                if after != IMPOSSIBLE and (not is_own or game.chance_of(position, secret, action)):
                    is_over = game.ends_round(position, seen.outcome) and after != skull.NO_SKULL
                    onward[skull.IN_HAND if is_over else after] = [*way, action] if is_own else way
        if not (ways := onward):
            raise InputError(f"seat {seat} cannot have held all the discs that it is said to show")
    return next(iter(ways.values()))


def deal(match: SkullMatch, round_: Round) -> SkullMatch:
    """Its moves say its secrets."""
    return match


def read_action(match: SkullMatch, text: str) -> int:
    return read_skull_action(text)


def spell_action(match: SkullMatch, action: int) -> str:
    return words.spell_action(action)


def read_skull_action(text: str) -> int:
    """A person's own move, which may yet be illegal."""
    said = " ".join(text.lower().split())
    if said not in ACTIONS and read_move(text).is_hidden:
        raise InputError("say which disc: the flower or the skull")
    return ACTIONS[said] if said in ACTIONS else read_move(text).action


def transcribe(
    match: SkullMatch, steps: Sequence[str], narrator: Narrator
) -> tuple[list[Round], View]:
    """The finished rounds, and the table after these moves, which are as the person saw them."""
    watcher, moves = _watcher(match, narrator), (SPELLINGS[read_move(step)] for step in steps)
    told = watcher.see_all(steps)
    rounds: list[Round] = [{"seen": [next(moves) for _ in lines]} for lines in told[:-1]]
    is_over = watcher.winner is not None or not tally.count(watcher.standing.discs, YOU)
    return rounds, watcher.whole_view(told) | {"wanted": None if is_over else "move"}


def _watcher(match: SkullMatch, narrator: Narrator) -> SkullWatcher:
    return SkullWatcher(match.rules, narrator, match.first_opening.standing)
