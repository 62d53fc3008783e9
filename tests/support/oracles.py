"""Figures from OpenSpiel alone, and random play, for several test modules."""

import random

import pyspiel

from bluffkit.games.loading import load_game


def tabulate(game, policy):
    rows, waiting = {}, [game.new_initial_state()]
    while waiting:
        state = waiting.pop()
        if state.is_player_node() and state.information_state_string() not in rows:
            rows[state.information_state_string()] = list(
                policy.action_probabilities(state).items()
            )
        waiting += [state.child(action) for action in state.legal_actions()]
    return pyspiel.TabularPolicy(rows)


def openspiel_exploitability(game, policy):
    cached = pyspiel.convert_to_cached_tree(game) if hasattr(game, "rules") else game
    return pyspiel.nash_conv(cached, tabulate(cached, policy)) / game.num_players()


def exact_payoff(state, policies):
    """Seat 0's, by plain recursion."""
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        chances = state.chance_outcomes()
    else:
        chances = policies[state.current_player()].action_probabilities(state).items()
    return sum(p * exact_payoff(state.child(action), policies) for action, p in chances if p)


def exact_win_rate(game, first, second):
    """The first policy's, seats alternated."""
    start = game.new_initial_state()
    return 0.5 + (exact_payoff(start, [first, second]) - exact_payoff(start, [second, first])) / 4


def random_states(name, matches, seed=0):
    """Every state of some random matches. Low actions are favoured, so that rounds run long."""
    game, draws = load_game(name), random.Random(seed)
    for _ in range(matches):
        state = game.new_initial_state()
        yield state
        while not state.is_terminal():
            legal = state.legal_actions()
            state = state.child(draws.choice(legal[:3] if draws.random() < 0.4 else legal))
            yield state


def after(name, actions):
    state = load_game(name).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def everything_seen(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.information_state_tensor(seat),
        state.observation_tensor(seat),
        state.to_observation_struct(seat).to_json(),
    )
