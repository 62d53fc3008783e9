import random
from pathlib import Path

import numpy as np
import pyspiel
import pytest

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import SavedMatch
from bluffkit.players.people import dice as dice_people
from bluffkit.players.people.family import whole_row
from bluffkit.players.people.learning import (
    CHANGE,
    FADING,
    FLOOR,
    ROWS,
    begin,
    habits_of,
    no_evidence,
    ranks_of,
)
from bluffkit.players.resolving import resolve_player
from bluffkit.players.shark.seats import having_watched, new_shark, show_match
from bluffkit.policies.policy import ask, new_mix
from bluffkit.rules import tally
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.parameters import parse_rules

GAMES = [
    "perudo(players=3,calza=true)",
    "dice(players=3,dice=2,sides=4)",
    "bluff(players=3)",
    "dahua(players=3)",
    "dice(bidding=quantity_first,wild=ones,spot_on=true,lives=2)",
    "skull(players=4)",
    "skull(players=3,flowers=1,wins=1)",
]
LEAGUE = str(Path(__file__).parents[2] / "results" / "league" / "perudo-{}.toml")


def states_of(name, players, seed=0):
    """Of one match, the last included."""
    game, draws = load_game(name), random.Random(seed)
    bots = [bluffkit.make_bot(game, each, seat, seed + seat) for seat, each in enumerate(players)]
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            action = draws.choices(*zip(*state.chance_outcomes(), strict=True))[0]
        else:
            yield state
            action = bots[state.current_player()].step(state)
        state = state.child(action)
    yield state


def match_of(name, players, seed=0):
    return list(states_of(name, players, seed))[-1].match


@pytest.mark.parametrize("name", GAMES)
def test_every_person_has_a_whole_legal_mix_everywhere(name):
    rules, draws = parse_rules(name), np.random.default_rng(0)
    family = rules.spec.people
    for seed, player in enumerate(["person", "uniform", "person"]):
        for state in list(states_of(name, [player] * rules.players, seed))[:-1]:
            people = family.people_at(draws.random((1, len(family.traits))))
            chances = rules.spec.roster.chances(rules, people)(state, state.current_player())
            assert set(chances) <= set(state.legal_actions())
            assert min(chances.values()) >= 0
            assert sum(chances.values()) == pytest.approx(1)


def test_a_person_has_other_traits_in_each_match():
    game = load_game("perudo(players=4)")
    state, bot = next(states_of(game, ["person"] * 4)), bluffkit.make_bot(game, "person", 0)

    def usual_opening():
        bot.restart()
        moves = [bot.step(state) for _ in range(30)]
        return max(moves, key=moves.count)

    assert len({usual_opening() for _ in range(12)}) > 3


@pytest.mark.slow
def test_the_posterior_is_bayes_rule_over_the_chances_with_which_people_play():
    """The learner works on all hands at once, and this on one hand and one person at a time."""
    rules = parse_rules("perudo(players=3,calza=true)")
    states = states_of(str(rules), ["person"] * 3, seed=3)
    match = next(state.match for state in states if state.match.past)
    learner, (hands, *_) = having_watched(match).learner, match.past[0]
    people, floor = learner.as_person.policy, FLOOR
    game, expected = rules.public_game(), np.ones((3, 3, ROWS))
    position, memory = rules.start, people.first_memory(rules.start)
    for move, secrets, _ in rules.spec.shark.moves_in(match._replace(bids=())):
        seat, facets = position.seat, people.facets_of(position, move)
        assert secrets[seat] == hand_index(hands[seat])
        for row in range(ROWS):
            mix = ask(people, position, memory, whole_row(row), hands[seat], new_mix())[0]
            raises = sum(chance for each, chance in mix.items() if each < game.actions - 2)
            if dice_people.RAISING in facets:
                own = whole_row(ROWS) + (row - ROWS) * tally.one(dice_people.RAISING)
                alone = ask(people, position, memory, own, hands[seat], new_mix())[0]
                bids = sum(chance for each, chance in alone.items() if each < game.actions - 2)
                expected[seat, :2, row] *= raises + floor, alone.get(move, 0) / bids + floor
            else:
                expected[seat, facets.start, row] *= mix.get(move, 0) + floor
        if move < game.actions - 2:
            after = game.after(position, move)
            position, memory = after, people.remember(memory, position, after)
    faded, change = expected**FADING, CHANGE
    expected = change + (1 - change) * faded / faded.mean(axis=2, keepdims=True)
    assert expected.std() > 0.5
    assert learner.evidence.likelihood == pytest.approx(expected, rel=2e-3)


@pytest.mark.slow
def test_it_names_the_habits_that_it_sees_and_knows_a_solver():
    players = [LEAGUE.format("hair-trigger"), LEAGUE.format("slow-caller"), "solved"]
    rules, found = parse_rules("perudo(players=3)"), [[], [], []]
    for seed in range(6):
        learner = having_watched(match_of(str(rules), players, seed)).learner
        for seat in range(3):
            found[seat] += habits_of(rules.spec.people, learner, seat)
    assert found[0].count("makes the lowest raise") >= 4
    assert found[0].count("calls early") > found[1].count("calls early") == 0
    assert found[2].count("plays like a solver") >= 4
    assert "plays like a solver" not in found[0]


@pytest.mark.slow
def test_old_evidence_gives_way_to_new():
    rules, wary = parse_rules("perudo(players=3)"), ranks_of(len(dice_people.TRAITS))[:, 0]
    shark, evidence, leanings = new_shark(rules), no_evidence(rules), []
    for kind in ["hair-trigger"] * 3 + ["slow-caller"]:
        begin(shark.learner, rules.start, evidence, -1)
        show_match(shark, match_of(str(rules), [LEAGUE.format(kind)] * 3, len(leanings)))
        evidence = shark.learner.evidence
        leanings.append(float((shark.learner.prior[:, dice_people.CALLING] @ wary).mean()))
    assert leanings[2] > 0.5 > 0.3 > leanings[3]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["perudo(players=3,calza=true)", "skull(players=4)"])
def test_the_shark_moves_alike_whatever_the_secrets_that_it_has_not_seen(name):
    game, draws, changed = load_game(name), random.Random(0), 0
    for seed in range(3):
        for state in list(states_of(name, ["person"] * game.num_players(), seed))[:-1:3]:
            seat = state.current_player()
            twin = state.resample_from_infostate(seat, draws.random)
            changed += twin.history() != state.history()
            moves = [bluffkit.make_bot(game, "shark", seat, 5).step(each) for each in (state, twin)]
            assert moves[0] == moves[1]
    assert changed > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_the_shark_plays_any_rules(name):
    players = ["shark", *["person"] * (parse_rules(name).players - 1)]
    assert match_of(name, players).turn == pyspiel.PlayerId.TERMINAL


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rival", "least"),
    [
        pytest.param("perudo", LEAGUE.format("quick-caller"), 2.2, id="quick-callers"),
        ("perudo", "person", 2.2),
        ("bluff", "person", 1.6),
        pytest.param("skull", "gardener", 1.3, marks=pytest.mark.thorough),
        pytest.param("skull", "person", 1.3, marks=pytest.mark.thorough),
    ],
)
def test_the_shark_beats_people_in_compiled_matches(game, rival, least):
    won = bluffkit.match(game, ["shark", *[rival] * 3], games=100, seed=7).players[0]
    assert 4 * won.ci95[0] > least


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("game", ["perudo", "skull"])
def test_the_shark_holds_its_own_among_solvers(game):
    won = bluffkit.match(game, ["shark", "solved", "solved"], games=2_400, seed=7).players[0]
    assert 3 * won.ci95[0] > 0.85


@pytest.mark.slow
@pytest.mark.thorough
def test_the_shark_wins_heads_up_skull():
    won = bluffkit.match("skull", ["shark", "gardener"], games=1_000, seed=7).players[0]
    assert won.ci95[0] > 0.8


@pytest.mark.slow
def test_the_shark_starts_from_a_saved_match(tmp_path):
    match, path = match_of("perudo(players=3)", [LEAGUE.format("hair-trigger")] * 3), tmp_path / "m"
    SavedMatch.of(match, "abc", "bc").write(path)
    start = resolve_player(f"shark({path})", load_game("perudo(players=4)")).in_matches.start
    assert (start.solver[:3] < 0).all()
    assert start.likelihood[:3].max() > 20
    assert start.solver[3] == 0
    assert (start.likelihood[3] == 1).all()
    with pytest.raises(bluffkit.InputError, match="is a match of dice, not of skull"):
        bluffkit.make_bot("skull", f"shark({path})", 0)
