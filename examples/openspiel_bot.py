"""The solved Skull table as an OpenSpiel bot, against two of OpenSpiel's own."""

import pyspiel

import bluffkit
import bluffkit.games  # registers the games

game = pyspiel.load_game("bluffkit_skull(players=3)")
bots = [bluffkit.make_bot(game, "solved", seat=0)]
bots += [pyspiel.make_uniform_random_bot(seat, seat) for seat in (1, 2)]
wins = sum(pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0] > 0 for seed in range(50))
print(f"The table won {wins} of 50 matches.")
