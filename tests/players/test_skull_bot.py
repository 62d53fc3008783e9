import random

import pytest
from oracles import random_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.players.skull.traits import PRESETS, Traits, read_traits


@pytest.mark.parametrize("players", range(2, 7))
def test_counter_beats_uniform_at_every_table_size(players):
    seated = ["counter", *["uniform"] * (players - 1)]
    result = bluffkit.match(f"skull(players={players})", seated, games=6000, seed=904)
    assert result.players[0].ci95[0] > 1 / players


@pytest.mark.parametrize(
    "name", ["skull(players=2)", "skull(players=3,flowers=1)", "skull(players=6)"]
)
@pytest.mark.slow
def test_any_traits_give_legal_moves_that_ignore_hidden_discs(name, tmp_path):
    draws, players = random.Random(0), list(PRESETS)
    for number in range(8):
        players.append(tmp_path / f"{number}.toml")
        lines = (f"{trait} = {draws.choice([0, 1, draws.random()])}" for trait in Traits._fields)
        players[-1].write_text("\n".join(lines))
    policies = [bluffkit.make_policy(name, player) for player in players]
    for state in random_states(name, 12 // load_game(name).num_players()):
        if state.is_player_node():
            other = (
                state.resample_from_infostate(state.current_player(), draws.random)
                if draws.random() < 0.1
                else state
            )
            for policy in policies:
                chances = policy.action_probabilities(state)
                assert list(chances) == state.legal_actions()
                assert min(chances.values()) >= 0
                assert sum(chances.values()) == pytest.approx(1)
                assert other is state or policy.action_probabilities(other) == chances


@pytest.mark.parametrize(
    ("preset", "figure", "more"),
    [
        ("trapper", "skull_rate", True),
        ("decoy", "skull_rate", False),
        ("blind", "bluff_rate", None),
        ("sentry", "bluff_rate", True),
        ("habit", "skull_rate", False),
        ("bluffer", "bluff_rate", True),
        ("turtle", "mean_final_bid", False),
        ("feigner", "challenge_rate", False),
        ("berserker", "mean_final_bid", True),
        ("gardener", "discs_a_round", True),
    ],
)
def test_each_preset_shows_its_tactic(preset, figure, more):
    def measure(player):
        result = bluffkit.match("skull(players=4)", [player, *["counter"] * 3], games=8000)
        return result.players[0].conduct[figure]

    own, usual = measure(preset), measure("counter")
    assert own != usual if more is None else (own > usual) == more


@pytest.mark.parametrize(
    "saved",
    [
        b"bluff = 0.25\ndaring = 1\n",
        b"\xef\xbb\xbf# mine\r\n\r\nBluff=0.25\r\nDARING=1.0",
        "[traits]\nbluff = 0.25\ndaring = 1".encode("utf-16"),
        b"version = 1 # caf\xe9\nbluff = 0.25\ndaring = 1",
    ],
)
def test_a_traits_file_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "bot.toml").write_bytes(saved)
    assert read_traits(tmp_path / "bot.toml") == Traits(bluff=0.25, daring=1.0)


def test_a_traits_file_can_start_from_a_preset_and_take_a_seat(tmp_path):
    (tmp_path / "bot.toml").write_text('preset = "counter"\nbluff = 1')
    own, preset = (
        bluffkit.match("skull", [bot, "blind", "decoy"], games=300)
        for bot in (tmp_path / "bot.toml", "bluffer")
    )
    assert own.players[0].conduct == preset.players[0].conduct


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("bluf = 0.5", "no trait 'bluf'; did you mean bluff"),
        ("bluff = 1.5", "bluff must be a number from 0 to 1, not 1.5"),
        ("daring = nan", "daring must be"),
        ('trust = "high"', "trust must be"),
        ("feign = true", "feign must be"),
        ("bluff = 0,5", "not valid TOML.*line 1"),
        ("bluff = 1\nBluff = 0", "twice"),
        ("version = 2", "version = 2"),
        ('preset = "nobody"', "preset must be"),
        ("", "empty"),
    ],
)
def test_a_bad_traits_file_gets_a_line_that_names_the_key(tmp_path, text, reason):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_traits(tmp_path / "bot.toml")
