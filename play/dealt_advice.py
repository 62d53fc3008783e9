"""Advice in the first round of any `DealtGame`, among solvers."""

from typing import Any

import numpy as np

from bluffkit.play.answers import Found, Study, Wording, advice_from, answer_of, ranked
from bluffkit.play.assumptions import Assumptions
from bluffkit.players.rivals import Rivals
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.public import MAX_OUTCOMES
from bluffkit.runtime.errors import InputError, check_choice
from bluffkit.solvers.spot.dealt import solve_line
from bluffkit.solvers.spot.tree import NOTHING


def study(table: GameTable, text: str, assumptions: Assumptions, hand: Any = None) -> Study:
    """The hand is the number of the mover's secret, and the moves are the names in SLOTS."""
    rules, names = table.rules, table.rules.spec.features.SLOTS
    game: Any = rules.public_game()
    if assumptions.against is not None or assumptions.trust or assumptions.match is not None:
        raise InputError(f"advice in {rules.nickname} is only among solvers")
    secrets = list(map(str, range(game.secrets)))
    check_choice("your hand", str(hand), secrets)
    state, secret, outcomes = game.opening(), int(hand), list[int]()
    for move in text.replace(",", " ").split():
        listed = np.zeros(MAX_OUTCOMES, np.int64)
        onward = {
            names[game.actions_behind(state, outcome).start]: outcome
            for outcome in listed[: game.list_outcomes(state, listed)].tolist()
            if not game.ends_round(state, outcome)
        }
        check_choice(f"move {len(outcomes) + 1}", move, onward or ["nothing"])
        state = game.after(state, onward[move])
        outcomes.append(onward[move])
    answer = answer_of(solve_line(rules, game.opening(), outcomes), secret)
    if not answer.moves:
        raise InputError(f"nobody can hold {secret} there")
    hands = [
        {
            "seat": seat,
            "words": f"{own.argmax()}, most likely",
            "chances": dict(zip(secrets, own.tolist(), strict=True)),
        }
        for seat, own in enumerate(answer.ranges)
        if seat != game.mover(state)
    ]
    wording = Wording(
        f"holding {secret}" + f", after {text}" * bool(outcomes),
        names.__getitem__,
        lambda move: "go on" if move == NOTHING else f"play {names[move]}",
        hands,
        later_secret=secret,
    )
    mixes = {str(held): ranked(row, wording.spell) for held, row in answer.mixes().items()}
    return Study(
        advice_from(table.game, Found(answer, Rivals()), wording), lambda: mixes, str(secret), text
    )
