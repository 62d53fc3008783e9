"""The drill: a choice from a match that the solved table plays against itself."""

import random

import pyspiel

from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import checked_rules, choices_in
from bluffkit.play.addresses import address_of, read_address
from bluffkit.play.advice import load_adviser
from bluffkit.play.review import CLOSE, SOUND, priced
from bluffkit.play.spots import Spot, advice_at
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import Rules

_TRIES = 4  # for a choice that can be got wrong; each may take a search


def draw_address(game: str, seed: int | None = None) -> str:
    """Its advice is worked out here, so that an answer is priced at once."""
    rules, draws = checked_rules(game), random.Random(seed)
    spots: list[Spot] = []
    while not spots:
        spots = [made.spot for made in choices_in(rules.first_match(), _played(rules, draws))]
    # As its address has it, which is without the rounds before
    drawn = [
        read_address(address_of(each))[0] for each in draws.sample(spots, min(_TRIES, len(spots)))
    ]
    return address_of(next(filter(_can_go_wrong, drawn), drawn[0]))


def _can_go_wrong(spot: Spot) -> bool:
    advice = advice_at(spot, SOLVED)
    return any(priced(advice, move)["verdict"] not in (SOUND, CLOSE) for move in advice.values)


def _played(rules: Rules, draws: random.Random) -> list[int]:
    game = load_game(rules)
    player, state = resolve_player(load_adviser(rules, SOLVED), game), game.new_initial_state()
    bots = [player.new_bot(seat, draws.getrandbits(62)) for seat in range(rules.players)]
    pyspiel.evaluate_bots(state, bots, draws.getrandbits(31))
    return list(state.history())
