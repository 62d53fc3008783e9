"""`advise`: the mix of moves, and what each is worth, for a position that a person has typed."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bluffkit.play import odds
from bluffkit.play.odds import LikelyHand
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.skull.table import SkullTable
from bluffkit.policies.solved import SOLVED
from bluffkit.policies.table import Table
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import words
from bluffkit.rules.parameters import rules_of
from bluffkit.rules.skull.words import SECRET_WORDS, read_move, spell_action
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.memo import kept_with_first
from bluffkit.runtime.progress import Progress, silent
from bluffkit.solvers.search.answer import Answer, Chances, row_of
from bluffkit.solvers.search.dice.advising import dice_answer
from bluffkit.solvers.search.dice.reading import hands_at, priors
from bluffkit.solvers.search.skull_advising import skull_answer
from bluffkit.solvers.search.stand_ins import table_for

TableSpec = Table | str | os.PathLike[str]
Mixes = dict[str, dict[str, float]]  # by hand
_REMEMBERED = 16  # answers from a table


@dataclass(frozen=True)
class AdviceResult:
    game: str
    position: str  # as it was understood
    moves: dict[str, float]  # the likeliest first
    fallback: bool  # only a fixed rule's answer is one, and search has made those needless
    odds: float | None  # that the standing bid holds, if the others play this table
    odds_by_dice: float | None  # the same from your own dice alone
    values: dict[str, float]  # of every legal move, the best first: your chance to win the match
    source: str  # "table" or "search"
    value_error: float  # the widest 95% margin that sampling leaves in a value
    likely_hands: list[LikelyHand]  # from the next to move on


class _Study(NamedTuple):
    advice: AdviceResult
    mixes: Mixes
    own: str  # the asker's hand among those
    moves: str  # so far, in short


def advise(
    game: str,
    moves: str | Sequence[str] = (),
    *,
    table: TableSpec = SOLVED,
    hand: str | Sequence[int] | None = None,
    others: Sequence[int] | None = None,
    seat: int | None = None,
    discs: Sequence[int] | None = None,
    scores: Sequence[int] | None = None,
    starter: int = 0,
    has_skull: bool = True,
    palifico: bool = False,
    heat_map: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> AdviceResult:
    """`hand`, `others` and `palifico` are for dice, and `seat` to `has_skull` for Skull."""
    with announce_compiling(progress):
        study = _study(
            game, moves, table, hand, others, seat, discs, scores, starter, has_skull, palifico
        )
    if heat_map is not None:
        from bluffkit.evaluation.runs.heat_map import draw_heat_map

        marked = {name + " ◀" * (name == study.own): mix for name, mix in study.mixes.items()}
        when = f"after {study.moves}" if study.moves else "at the start"
        draw_heat_map(marked, f"Every hand's moves {when}", Path(heat_map))
    return study.advice


def mixes_by_hand(game: str, moves: str | Sequence[str] = (), **position: Any) -> Mixes:
    """What the asker would do with each hand. It takes the keywords of `advise`."""
    return _study(game, moves, **position).mixes


def warm_up() -> None:
    """Compile every search, or load it from the cache."""
    advise("dice", "1x1 1x2 1x3", hand=[2], others=[1])
    advise("perudo(players=3)", "1x2", hand=[2], others=[1, 1])
    advise("skull(players=2)", ["flower", "disc"])
    advise("skull", ["flower", "disc", "disc"])


def _study(
    game: str,
    moves: str | Sequence[str],
    table: TableSpec = SOLVED,
    hand: str | Sequence[int] | None = None,
    others: Sequence[int] | None = None,
    seat: int | None = None,
    discs: Sequence[int] | None = None,
    scores: Sequence[int] | None = None,
    starter: int = 0,
    has_skull: bool = True,
    palifico: bool = False,
) -> _Study:
    adviser = load_adviser(game, table)
    text = moves if isinstance(moves, str) else ", ".join(moves)
    is_dice = isinstance(adviser, DiceTable)
    skulls = seat, discs, scores, starter or None, None if has_skull else False
    if any(
        given is not None for given in (skulls if is_dice else (hand, others, palifico or None))
    ):
        wrong = (
            "seat, discs, scores, starter and a skull" if is_dice else "hand, others and palifico"
        )
        raise InputError(f"{wrong} are for {'Skull' if is_dice else 'dice'}, not for this game")
    if isinstance(adviser, SkullTable):
        check_whole("starter", starter, 0, adviser.rules.players - 1)
        seen = [move.strip() for move in re.split("[,;]", text) if move.strip()]
        seat = _seat_from(adviser, seen, discs, starter) if seat is None else seat
        return _skull_study(adviser, seat, seen, discs, scores, starter, has_skull)
    if hand is None:
        raise InputError("give your hand, as in: bluffkit advise dice 12446 3x4")
    faces = words.read_hand(hand) if isinstance(hand, str) else list(hand)
    bids, start = words.read_bids(text), adviser.rules.starting_dice
    mine = len(bids) % len(start)
    counts = start[mine + 1 :] + start[:mine] if others is None else list(others)
    return _dice_study(adviser, faces, counts, bids, palifico)


def load_adviser(game: str | Rules, table: TableSpec) -> DiceTable | SkullTable:
    rules = rules_of(game)
    if rules is None:
        raise InputError(f"this is for perudo, dice and skull, not for {game!s:.60}")
    found: Table = (
        table
        if isinstance(table, Table)
        else table_for(rules)
        if table == SOLVED
        else load_table(table)
    )
    found.check_game(rules)
    if not isinstance(found, DiceTable | SkullTable):
        raise InputError("a table in sequence form needs the whole match's history; use another")
    return found


_dice_answer = kept_with_first(_REMEMBERED)(dice_answer)


def _dice_study(
    table: DiceTable,
    faces: Sequence[int],
    others: Sequence[int],
    bids: Sequence[tuple[int, int]],
    palifico: bool,
) -> _Study:
    opening, made, position = table.position(faces, others, bids, palifico)
    hand, ladder = dice.hand_of(map(int, faces)), position.ladder
    answer = _dice_answer(table, opening, tuple(made), hand)
    spell = functools.partial(words.spell_move, ladder)
    facing = f"facing {words.say_bid(*bids[-1])}" if bids else "opening"
    own, in_palifico = words.spell_hand(hand), " in a palifico round" * ladder.is_palifico
    advice = _result(
        table,
        f"holding {own} of {ladder.dice} dice{in_palifico}, {facing}",
        answer,
        spell,
        [
            odds.dice_odds(position, hand, each) if bids else None
            for each in (answer.ranges, priors(position))
        ],
        [
            odds.likely_dice(position, seat, answer.ranges[seat])
            for seat in range(1, len(others) + 1)
        ],
    )
    hands, face = hands_at(position, position.seat), bids[-1][1] if bids else ladder.sides
    mixes = {
        words.spell_hand(int(hands.tallies[index])): _ranked(row_of(answer.strategy, index), spell)
        for index in hands.matches[face].argsort(kind="stable").tolist()
    }
    return _Study(advice, mixes | {own: advice.moves}, own, " ".join(map(spell, made)))


def _skull_study(
    table: SkullTable,
    seat: int,
    moves: Sequence[str],
    discs: Sequence[int] | None = None,
    scores: Sequence[int] | None = None,
    starter: int = 0,
    has_skull: bool = True,
) -> _Study:
    start: Any = {"discs": discs, "scores": scores, "starter": starter, "has_skull": has_skull}
    table.lookup(seat, moves, **start)  # which refuses a position that is no choice of the seat's
    _, position, secret, *_ = table.follower.follow(seat, moves, **start)
    answer = skull_answer(table, table.follower.follow(seat, (), **start), moves)
    bid = f", bid {position.auction.bid}" * (position.auction.bid > 0)
    is_open, seats = position.phase == skull.BIDDING, table.rules.players
    rivals = (other % seats for other in range(seat + 1, seat + seats))
    advice = _result(
        table,
        f"{SECRET_WORDS[secret]}, {tally.total(position.stacks)} down{bid}",
        answer,
        spell_action,
        [odds.skull_odds(position, seat, secret, answer.ranges) if is_open else None, None],
        [
            odds.likely_discs(position, other, answer.ranges[other])
            for other in rivals
            if tally.count(position.standing.discs, other)
        ],
    )
    mixes = {
        name: advice.moves
        if held == secret
        else _ranked(row_of(answer.strategy, held), spell_action)
        for held, name in enumerate(SECRET_WORDS)
        if held == secret or answer.strategy[held].any()
    }
    return _Study(
        advice,
        mixes,
        SECRET_WORDS[secret],
        ", ".join(["..."] * (len(moves) > 8) + list(moves[-8:])),
    )


def _result(
    table: Table,
    position: str,
    answer: Answer,
    spell: Callable[[int], str],
    chances: Sequence[float | None],
    likely_hands: list[LikelyHand],
) -> AdviceResult:
    moves, values = _ranked(answer.moves, spell), _ranked(answer.values, spell)
    source, (by_table, by_dice) = "table" if answer.is_tables else "search", chances
    return AdviceResult(
        table.game,
        position,
        moves,
        False,
        by_table,
        by_dice,
        values,
        source,
        answer.error,
        likely_hands,
    )


def _ranked(numbers: Chances, spell: Callable[[int], str]) -> dict[str, float]:
    ranked = sorted(numbers.items(), key=lambda pair: -pair[1])
    return {spell(move): min(max(float(number), 0.0), 1.0) for move, number in ranked}


def _seat_from(
    table: SkullTable, moves: list[str], discs: Sequence[int] | None, starter: int
) -> int:
    """The first discs are laid in turn, and a person names only their own."""
    players = table.rules.players
    seats = [seat % players for seat in range(starter, starter + players)]
    seats = [seat for seat in seats if discs is None or seat >= len(discs) or discs[seat]]
    for seat, move in zip(seats, [*moves, "flower"], strict=False):
        if not read_move(move).is_hidden:
            return seat
    raise InputError("one of the first discs must be your own: write flower or skull for it")
