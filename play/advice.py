"""`advise`: a table's mix of moves for a position that a person has typed."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bluffkit.play.odds import dice_odds, mixes_by_secret, skull_odds
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.skull.table import SkullTable
from bluffkit.policies.solved import SOLVED, load_solved
from bluffkit.policies.table import Advice, Table
from bluffkit.rules import dice, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import words
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import rules_of
from bluffkit.rules.skull.words import SECRET_WORDS, read_move, spell_action
from bluffkit.runtime.errors import InputError

TableSpec = Table | str | os.PathLike[str]
_Mixes = dict[str, dict[str, float]]  # by hand


@dataclass(frozen=True)
class AdviceResult:
    game: str
    position: str  # as it was understood
    moves: dict[str, float]  # the likeliest first
    fallback: bool
    odds: float | None  # that the standing bid holds, if the others play this table
    odds_by_dice: float | None  # the same from your own dice alone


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
) -> AdviceResult:
    """`hand` and `others` are for dice, and those from `seat` to `has_skull` for Skull."""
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
    if isinstance(adviser, DiceTable):
        if hand is None:
            raise InputError("give your hand, as in: bluffkit advise dice 12446 3x4")
        faces = words.read_hand(hand) if isinstance(hand, str) else list(hand)
        bids, rules = words.read_bids(text), adviser._rules
        mine = len(bids) % rules.players
        usual = rules.starting_dice[mine + 1 :] + rules.starting_dice[:mine]
        counts = usual if others is None else list(others)
        result = dice_advice(adviser, faces, counts, bids, palifico)
        mixes = {} if heat_map is None else _dice_mixes(adviser, faces, counts, bids, palifico)
        text = " ".join(f"{quantity}x{face}" for quantity, face in bids)
    else:
        seen = [move.strip() for move in re.split("[,;]", text) if move.strip()]
        seat = _seat_from(adviser, seen, discs, starter) if seat is None else seat
        start = {"discs": discs, "scores": scores, "starter": starter, "has_skull": has_skull}
        result = skull_advice(adviser, seat, seen, **start)
        mixes = {} if heat_map is None else _skull_mixes(adviser, seat, seen, start)
        text = ", ".join(["..."] * (len(seen) > 8) + seen[-8:])
    if heat_map is not None:
        from bluffkit.runs.heat_map import draw_heat_map

        draw_heat_map(
            mixes,
            f"Every hand's moves {f'after {text}' if text else 'at the start'}",
            Path(heat_map),
        )
    return result


def load_adviser(game: str | Rules, table: TableSpec) -> DiceTable | SkullTable:
    rules = rules_of(game)
    if rules is None:
        raise InputError(f"this is for dice and skull, not for {game!s:.60}")
    if not isinstance(table, Table):
        table = load_solved(rules) if table == SOLVED else load_table(table)
    table.check_game(rules)
    if not isinstance(table, DiceTable | SkullTable):
        raise InputError("a table in sequence form needs the whole match's history; use another")
    return table


def dice_advice(
    table: DiceTable,
    hand: Sequence[int],
    others: Sequence[int],
    bids: Sequence[tuple[int, int]],
    palifico: bool = False,
) -> AdviceResult:
    moves, fallback = _dice_mix(table, hand, others, bids, palifico)
    odds = [
        dice_odds(table, hand, others, bids, told, palifico) if bids else None
        for told in (True, False)
    ]
    facing = f"facing {words.say_bid(*bids[-1])}" if bids else "opening"
    held, total = words.spell_hand(dice.hand_of(hand)), len(hand) + sum(others)
    return AdviceResult(
        table.game, f"holding {held} of {total} dice, {facing}", moves, fallback, *odds
    )


def _dice_mix(
    table: DiceTable,
    hand: Sequence[int],
    others: Sequence[int],
    bids: Sequence[tuple[int, int]],
    palifico: bool,
) -> Advice:
    """Off the table's lines, its answer to the last bid alone is better advice than its rule."""
    advice = table.lookup(hand, others, bids, palifico)
    if advice.fallback and not palifico and not table._rules.single_round:
        advice = table.lookup(hand, others, bids[-1:])._replace(fallback=True)
    return _in_words(advice)


def skull_advice(table: SkullTable, seat: int, moves: Sequence[str], **start: Any) -> AdviceResult:
    mix, fallback = _in_words(table.lookup(seat, moves, **start))
    odds = skull_odds(table, table._follower.follow(seat, (), **start), moves)
    _, position, secret, *_ = table._follower.follow(seat, moves, **start)
    bid = f", bid {position.auction.bid}" * (position.auction.bid > 0)
    told = f"{SECRET_WORDS[secret]}, {tally.total(position.stacks)} down{bid}"
    return AdviceResult(table.game, told, mix, fallback, odds, None)


def _in_words(advice: Advice) -> Advice:
    ranked = sorted(advice.moves.items(), key=lambda pair: -pair[1])
    words = {m if isinstance(m, str) else "{}x{}".format(*m): chance for m, chance in ranked}
    return Advice(words, advice.fallback)


def _seat_from(
    table: SkullTable, moves: list[str], discs: Sequence[int] | None, starter: int
) -> int:
    """The first discs are laid in turn, and a person names only their own."""
    players = table._rules.players
    seats = [seat % players for seat in range(starter, starter + players)]
    seats = [seat for seat in seats if discs is None or seat >= len(discs) or discs[seat]]
    for seat, move in zip(seats, [*moves, "flower"], strict=False):
        if not read_move(move).is_hidden:
            return seat
    raise InputError("one of the first discs must be your own: write flower or skull for it")


def _dice_mixes(
    table: DiceTable,
    hand: list[int],
    others: list[int],
    bids: list[tuple[int, int]],
    palifico: bool,
) -> _Mixes:
    ladder, face = table._rules.start.ladder, bids[-1][1] if bids else table._rules.sides
    hands = sorted(
        all_hands(ladder, len(hand)).tallies.tolist(),
        key=lambda own: dice.matches(ladder, own, face),
    )
    return {
        words.spell_hand(own) + " ◀" * (own == dice.hand_of(hand)): _dice_mix(
            table, dice.faces_of(own), others, bids, palifico
        ).moves
        for own in hands
    }


def _skull_mixes(table: SkullTable, seat: int, moves: list[str], start: dict[str, Any]) -> _Mixes:
    mixes = mixes_by_secret(table, table._follower.follow(seat, (), **start), moves)
    own = table._follower.follow(seat, moves, **start).secret
    return {
        SECRET_WORDS[secret] + " ◀" * (secret == own): {
            spell_action(action): chance for action, chance in mix.items()
        }
        for secret, mix in sorted(mixes.items())
    }
