"""Matches through OpenSpiel, for any game and for players that are written in Python."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import pyspiel

from bluffkit.evaluation.score import Score, close_deal
from bluffkit.players.player import Player
from bluffkit.runtime.errors import InputError

# Shown the player at each seat, and each action before it is made.
Watcher = Callable[[Score, pyspiel.State, list[int], int], None]


def play_through_openspiel(
    game: pyspiel.Game,
    players: Sequence[Player],
    seed: int,
    first: int,
    end: int,
    score: Score,
    watch: Watcher,
    shuffles: bool = False,
) -> Score:
    """A player wins by getting more than the mean payoff. `first` must begin a deal."""
    count = len(players)
    for start in range(first, end, count):
        wins, payoffs = np.zeros(count, np.int64), np.zeros(count)
        followers = list(range(1, count))
        if shuffles:
            random.Random(f"{seed} {start} order").shuffle(followers)
        for rotation in range(min(count, end - start)):
            order = [[0, *followers][(seat + rotation) % count] for seat in range(count)]
            deal = random.Random(f"{seed} {start}")  # the same in every rotation
            bots = [
                players[p].new_bot(seat, deal.getrandbits(62) + rotation)
                for seat, p in enumerate(order)
            ]
            state = game.new_initial_state()
            for bot in bots:
                _restart(bot, state)
            while not state.is_terminal():
                seat = state.current_player()
                if state.is_chance_node():
                    action = deal.choices(*zip(*state.chance_outcomes(), strict=True))[0]
                else:
                    action = _legal_step(bots[seat], state, players[order[seat]].name)
                watch(score, state, order, action)
                for other, bot in enumerate(bots):
                    if other != seat:
                        bot.inform_action(state, seat, action)
                state.apply_action(action)
            returns = np.array(state.returns())
            payoffs[order] += returns
            wins[order] += returns > returns.mean() + 1e-12
        score.payoff[:] += payoffs
        score.payoff_squares[:] += payoffs**2
        close_deal(score, wins)
    return score


def _restart(bot: pyspiel.Bot, state: pyspiel.State) -> None:
    """Bots define one or the other, and the default `restart_at` is an error."""
    if type(bot).restart_at is pyspiel.Bot.restart_at:
        bot.restart()
    else:
        bot.restart_at(state)


def _legal_step(bot: pyspiel.Bot, state: pyspiel.State, name: str) -> int:
    action = bot.step(state.clone())
    if action not in state.legal_actions():
        raise InputError(f"{name} chose the action {action!r}, which is not legal there")
    return int(action)
