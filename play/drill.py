"""The drill: a choice from a match among `person`s."""

import random

import pyspiel

from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import checked_rules, choices_in
from bluffkit.play.addresses import address_of, read_address
from bluffkit.play.review import CLOSE, SOUND, priced
from bluffkit.play.spots import Spot, advice_at
from bluffkit.players.people.family import PERSON
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import Rules

_TRIES, _TRIES_FOR_A_HABIT = 4, 10  # each may take a search


def draw_address(game: str, seed: int | None = None, habit: str = "") -> str | None:
    """A choice that can be got wrong. Its advice is found here, so an answer is priced at once.

    With a habit, as a review names them, it is one that invites that mistake, or else None.
    """
    rules, draws, spots = checked_rules(game), random.Random(seed), list[Spot]()
    while len(spots) < (tries := _TRIES_FOR_A_HABIT if habit else _TRIES):
        spots += [made.spot for made in choices_in(rules.first_match(), _played(rules, draws))]
    # As its address has it, which is without the rounds before
    drawn = [read_address(address_of(each))[0] for each in draws.sample(spots, tries)]
    found = next(
        (spot for spot in drawn if _can_go_wrong(spot, habit)), None if habit else drawn[0]
    )
    return None if found is None else address_of(found)


def _can_go_wrong(spot: Spot, habit: str) -> bool:
    advice = advice_at(spot, SOLVED)
    tempting = [*advice.natural, *list(advice.values)[:8]] if habit else advice.values
    prices = (priced(advice, move) for move in tempting)
    return any(
        price["verdict"] not in (SOUND, CLOSE)
        and habit in ("", spot.habit_of(price["move"], price["best"]))
        for price in prices
    )


def _played(rules: Rules, draws: random.Random) -> list[int]:
    game = load_game(rules)
    player, state = resolve_player(PERSON, game), game.new_initial_state()
    bots = [player.new_bot(seat, draws.getrandbits(62)) for seat in range(rules.players)]
    pyspiel.evaluate_bots(state, bots, draws.getrandbits(31))
    return list(state.history())
