"""Skull's fixed rule, for where a table has no row."""

import itertools
import random

import pytest

from bluffkit.abstractions.skull_fallback import fallback_action
from bluffkit.abstractions.skull_round import OWNER, choices_of, edges_of, round_graphs
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import parse_rules


def random_choices(game, count):
    rules, draws = parse_rules(game), random.Random(0)
    match = rules.first_match()
    for _ in range(count):
        if match.turn >= 0:
            yield match.now.position, match.secret(match.turn)
        match = match.after(draws.choice(match.legal_actions()[:4]))
        if skull.is_won(match.now.position.standing):
            match = rules.first_match()


def loses(position, secrets, action, seat):
    """Whether the match is lost within the round, if nobody bids again and all turn their best."""
    position, secrets = skull.after(position, secrets, action)
    if position.phase == skull.BIDDING:
        return loses(position, secrets, skull.PASS, seat)
    if position.phase == skull.TURNING:
        turns = skull.actions_in(skull.legal_actions(position, 0))
        return (all if position.seat == seat else any)(
            loses(position, secrets, turn, seat) for turn in turns
        )
    if position.phase < skull.TURNING:
        return False
    standing = skull.standing_after(position)
    return not tally.count(standing.discs, seat) or (
        skull.is_won(standing) and standing.starter != seat
    )


@pytest.mark.parametrize("game", ["skull(players=2)", "skull(players=2,flowers=1)", "skull"])
def test_it_never_makes_a_move_that_is_seen_to_lose_when_another_need_not(game):
    full, close_calls = parse_rules(game).flowers + 1, 0
    for position, secret in random_choices(game, 4000):
        seat, legal = position.seat, skull.actions_in(skull.legal_actions(position, secret))
        chosen = fallback_action(position, secret)
        assert chosen in legal
        if position.phase not in (skull.OPENING, skull.BIDDING):
            continue
        held = []
        for other in range(parse_rules(game).players):
            discs, stack = (
                tally.count(c, other) for c in (position.standing.discs, position.stacks)
            )
            may = [*range(stack == discs, stack + 1), *[skull.NO_SKULL] * (discs < full)]
            held.append([secret] if other == seat else may)
        deals = [tally.pack(deal) for deal in itertools.product(*held)]
        # Heads-up, a rival's bid is also taken at its word.
        honest = [deal for deal in deals if tally.count(deal, 1 - seat % 2) % skull.NO_SKULL == 0]
        for possible in filter(None, [deals, honest * (len(held) == 2)]):
            lost = [a for a in legal if all(loses(position, d, a, seat) for d in possible)]
            assert chosen not in lost or lost == legal, (position, secret)
            close_calls += 0 < len(lost) < len(legal)
    assert close_calls > 5


@pytest.mark.parametrize(
    ("scores", "discs", "moves", "expected"),
    [
        ([1, 1], None, "skull,disc,flower,disc,flower,bid 1", "bid 2"),
        ([0, 1], None, "flower,disc,skull,bid 1", "bid 2"),
        ([0, 0], None, "flower,disc,skull,bid 1", "pass"),
        ([0, 1], None, "flower,disc,skull,bid 2", "pass"),
        ([0, 1], None, "flower,disc", "bid 2"),
        ([0, 0], None, "flower,disc", "bid 1"),
        ([0, 0], [2, 4], "skull,disc,bid 1,pass,turn 0 skull", "lose skull"),
        ([0, 0], [3, 4], "skull,disc,bid 1,pass,turn 0 skull", "lose flower"),
    ],
)
def test_a_table_with_no_rows_plays_by_it(scores, discs, moves, expected):
    table = SkullTable.blank(parse_rules("skull(players=2)"))
    assert table.lookup(0, moves.split(","), scores=scores, discs=discs) == ({expected: 1}, True)


@pytest.mark.parametrize("scores", [[0, 0], [1, 0], [0, 1]])
def test_the_bound_on_a_table_takes_it_to_play_the_same_rule(scores):
    standing = skull.Standing(tally.pack([3, 2]), tally.pack(scores), 0, 2)
    graph = round_graphs(standing).own
    for fork, position, secret in choices_of(standing, OWNER):
        played = [graph.action[edge] for edge in edges_of(graph, fork) if graph.share[edge]]
        assert played == [fallback_action(position, secret)]
