"""Go over a tape of matches, and describe each of the first player's choices as a card sees it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.bots.cards import dice as dice_card
from bluffkit.bots.cards import skull as skull_card
from bluffkit.bots.cards.following import MAX_FACTS, MAX_OPTIONS
from bluffkit.bots.skull.bot import impressions_after
from bluffkit.bots.skull.policy import FRESH
from bluffkit.evaluation.arenas import play_policies
from bluffkit.evaluation.tape import Tape, new_tape, recorded
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.jit import as_index, kernel, step

# A choice's fields. FACTS is plus a fact, and MOVES plus an option.
MOMENT, SIZE, PLAYED, FACTS = range(4)
MOVES = FACTS + MAX_FACTS
FIELDS = MOVES + MAX_OPTIONS
_STANDING = 14  # numbers that describe one
_TAPE_A_SEAT, _CHOICES_A_MATCH, _ROUNDS_A_MATCH = 150, 80, 42  # on average, at the very most


class Replay(NamedTuple):
    """A round is listed if the player was still in."""

    choices: NDArray[np.int16]  # [choice, field]
    round_of: NDArray[np.int64]  # [choice]
    standings: NDArray[np.float64]  # [round, number] as it began
    match_of: NDArray[np.int64]  # [round]
    won: NDArray[np.float64]  # [match]
    counts: NDArray[np.int64]  # of choices, and of rounds


def watch(rules: Rules, policies: Sequence[Any], seed: int, games: int) -> Replay:
    tape = new_tape(games * rules.players * _TAPE_A_SEAT)
    play_policies(rules, policies, seed, range(games), tape=tape)
    most, rounds = games * _CHOICES_A_MATCH, games * _ROUNDS_A_MATCH
    replay = Replay(
        np.zeros((most, FIELDS), np.int16),
        np.zeros(most, np.int64),
        np.zeros((rounds, _STANDING)),
        np.zeros(rounds, np.int64),
        np.zeros(games),
        np.zeros(2, np.int64),
    )
    go_over: Any = _go_over_dice if isinstance(rules, DiceRules) else _go_over_skull
    assert isinstance(rules, DiceRules | SkullRules)
    go_over(recorded(tape), rules.start, rules.players, replay, new_mix(compiled=True))
    (choices, round_of, standings, match_of, won, _), (most, rounds) = replay, replay.counts
    assert max(most - len(choices), rounds - len(standings)) < 0, "there was too little room"
    return Replay(
        choices[:most], round_of[:most], standings[:rounds], match_of[:rounds], won, replay.counts
    )


@step
def _note_choice(replay: Replay, moment: int, size: int, played: int, mix: Mix) -> None:
    index = min(replay.counts[0], len(replay.choices) - 1)
    row, replay.round_of[index] = replay.choices[index], replay.counts[1] - 1
    row[MOMENT], row[SIZE], row[PLAYED] = moment, size, played
    for fact in range(MAX_FACTS):
        row[FACTS + fact] = mix.scratch.features[fact]
    for option in range(MAX_OPTIONS):
        row[MOVES + option] = mix.scratch.abstract_actions[option]
    replay.counts[0] += 1


@step
def _note_round(replay: Replay, match: int, held: int, seat: int, is_first: bool) -> int:
    """From a tally of dice or discs. Returns its row, in which the last four numbers are free."""
    index, own = min(replay.counts[1], len(replay.standings) - 1), tally.count(held, seat)
    row, replay.match_of[index] = replay.standings[index], match
    rivals, theirs = tally.occupied(held) - 1, math.log(tally.total(held) - own)
    row[own - 1], row[5], row[6], row[7] = 1.0, math.log(rivals), theirs, is_first
    row[8], row[9] = theirs * math.log(own), rivals == 1
    replay.counts[1] += 1
    return int(index)


@kernel
def _go_over_dice(tape: Tape, start: dice.Position, seats: int, replay: Replay, mix: Mix) -> None:
    at = 0
    for match in range(len(replay.won)):
        seat, position, said = -match % seats, start, dice_card.NOTHING_SAID
        while not dice.is_won(position):
            if position.bid == dice.NO_BID and tally.count(position.dice, seat):
                index = _note_round(replay, match, position.dice, seat, position.seat == seat)
                replay.standings[index, 10] = tally.next_seat(position.dice, position.seat) == seat
            hand, move, at = tape[at], tape[at + 1], at + 2
            if position.seat == seat:
                moment = dice_card.describe(position, said, hand, mix)
                _note_choice(replay, moment, position.ladder.dice, move, mix)
            if dice.is_bid(position.ladder, move):
                said = dice_card.said_after(said, position, move)
                position = dice.after_bid(position, move)
            else:
                position, said, at = (
                    dice.after_round(position, tape[at]),
                    dice_card.NOTHING_SAID,
                    at + 1,
                )
        replay.won[match] = position.seat == seat


@kernel
def _go_over_skull(tape: Tape, start: skull.Standing, seats: int, replay: Replay, mix: Mix) -> None:
    at = 0
    for match in range(len(replay.won)):
        seat, position, secrets, seen = -match % seats, skull.opening(start), as_index(0), FRESH
        while not skull.is_won(position.standing):
            (discs, scores, starter, _), secret = position.standing, tally.count(secrets, seat)
            if position.stacks == 0 and tally.count(discs, seat):
                row = replay.standings[_note_round(replay, match, discs, seat, starter == seat)]
                row[10], row[11] = tally.count(scores, seat), secret != skull.NO_SKULL
                for rival in range(seats):
                    is_in = rival != seat and tally.count(discs, rival) > 0
                    row[12] += is_in * tally.count(scores, rival) / tally.occupied(discs)
                row[13] = row[11] * (tally.count(discs, seat) == 1)  # a lone skull cannot score
            action, at = tape[at], at + 1
            if position.seat == seat and position.phase != skull.LOSING:
                skull_card.describe(position, seen, secret, mix)
                _note_choice(replay, position.phase, skull_card.size_of(position), action, mix)
            after, secrets = skull.after(position, secrets, action)
            seen, position = impressions_after(seen, position, after), after
            if after.phase >= skull.SUCCEEDED:
                position = skull.opening(skull.standing_after(after))
                secrets = skull.picked_up(secrets)
        replay.won[match] = position.standing.starter == seat
