import re
from pathlib import Path

import pytest
from pages.league import kinds_of
from tuning.cards import Plan, tuned

import bluffkit
from bluffkit.evaluation.runs import card_text
from bluffkit.games.loading import load_game
from bluffkit.players.cards import dice as dice_card
from bluffkit.players.cards import skull as skull_card
from bluffkit.players.cards.card import VOCABULARIES, Card
from bluffkit.players.cards.examples import EXAMPLES
from bluffkit.players.cards.file import read_card, shipped_card, write_card
from bluffkit.players.resolving import honest_bots
from bluffkit.players.skull.bot import impressions_after
from bluffkit.players.skull.policy import FRESH
from bluffkit.policies.dice.policy import recall
from bluffkit.policies.policy import NOTHING_PRIVATE, ask, new_mix
from bluffkit.rules import dice, skull
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.skull.words import ACTIONS, spell_action

STORED = Path(__file__).parent / "stored" / "card-v1.toml"
TEXT = STORED.read_text()


def sixths(players, moves):
    game = load_game(f"skull(players={players})")
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(ACTIONS[move])
    chances = bluffkit.make_policy(game, STORED).action_probabilities(state)
    return {spell_action(action): round(6 * p, 6) for action, p in chances.items() if p}


@pytest.mark.parametrize(
    ("players", "moves", "wanted"),
    [
        (3, "", {"flower": 3, "skull": 3}),
        (3, "flower", {"flower": 2, "skull": 4}),
        (5, "flower", {"flower": 1, "skull": 5}),
        (3, "flower,skull,skull", {"bid 3": 3, "bid 1": 3}),
        (2, "flower,skull", {"bid 1": 6}),  # there are too few discs for the rule's bid
        (3, "skull,flower,skull,flower,flower,bid 1,pass", {"bid 2": 6}),
        (3, "skull,skull,skull,bid 1", {"bid 2": 2, "pass": 4}),
        (4, "skull,skull,skull,skull,bid 1", {"pass": 6}),
        (4, "skull,flower,skull,skull,bid 1,bid 2,pass,pass,pass", {"turn 0": 6}),
    ],
)
def test_the_stored_card_plays_as_it_reads(players, moves, wanted):
    assert sixths(players, filter(None, moves.split(","))) == wanted


@pytest.mark.parametrize(
    ("bids", "wanted"),
    [
        ([], (5, 5)),  # par of the strong face
        ([(5, 3)], (5, 5)),  # with 10 dice hidden, its margin is 10 - 3 * (5 - 1)
        ([(6, 3)], "challenge"),  # -5, and an opening adds nothing
        ([(5, 3), (6, 3)], (6, 5)),  # a raise adds 3
        ([(5, 5), (6, 6)], (3, 1)),  # 10 - 6 * 2 + 2, against -2 for seven fives or sixes
    ],
)
def test_a_perudo_card_does_its_sums_as_its_page_says(tmp_path, bids, wanted):
    (tmp_path / "own.toml").write_text(
        'game = "perudo"\nafter_a_bid = [{ if = "margin < -4", do = "challenge" }]'
    )
    rules = parse_rules("perudo(players=3)")
    policy, position = read_card(tmp_path / "own.toml").policy(rules), rules.start
    ladder = position.ladder
    moves = [dice.bid_of(ladder, *bid) for bid in bids]
    memory = recall(policy, position, moves)
    for move in moves:
        position = dice.after_bid(position, move)
    hand = dice.hand_of([1, 2, 5, 5, 6])
    move = dice.challenge(ladder) if wanted == "challenge" else dice.bid_of(ladder, *wanted)
    assert ask(policy, position, memory, NOTHING_PRIVATE, hand, new_mix())[0] == {move: 1}


@pytest.mark.parametrize(
    ("bids", "nerve", "wanted"),
    [
        # Slack 10 - 3 * 4, five fives' 10 - 3 * 2 less 2 for a doubter, 4 for the one, and par 5
        ([(5, 3)], -2 + 2 + 4 + 5, (5, 5)),
        ([(5, 5)], 4 + 0 + 12 + 5, (6, 5)),  # 10 - 3 * 3, less 1 for the opening
        ([(5, 3), (3, 1)], 0 - 4 + 4 + 5, (7, 5)),  # a bid of ones casts no doubt
        ([(5, 3), (6, 4)], -5 - 3 + 4 + 5, (6, 5)),  # two doubters, against 0 - 4 for three ones
    ],
)
def test_nerve_and_the_safest_raise_are_as_the_page_says(bids, nerve, wanted):
    rules = parse_rules("perudo(players=3)")
    position, said, mix = rules.start, dice_card.NOTHING_SAID, new_mix()
    for bid in bids:
        move = dice.bid_of(position.ladder, *bid)
        said, position = dice_card.said_after(said, position, move), dice.after_bid(position, move)
    dice_card.describe(position, said, dice.hand_of([1, 2, 5, 5, 6]), mix)
    assert mix.scratch.features[dice_card.NERVE] == nerve
    assert mix.scratch.abstract_actions[dice_card.SAFEST] == dice.bid_of(position.ladder, *wanted)


@pytest.mark.parametrize(
    ("moves", "danger", "bidder_danger"),
    [
        ("bid 1", 3, 0),
        ("bid 1,pass,bid 2", 1 + 3, 3),
        ("bid 1,pass,bid 3", 1 + 3 + 5, 3 + 3),
        ("flower,bid 2,pass", 1 + 2, 2),
    ],
)
def test_danger_adds_up_the_cheapest_discs(moves, danger, bidder_danger):
    position = skull.opening(parse_rules("skull(players=4)").start)
    seen, mix = FRESH, new_mix()
    for move in ["flower"] * 4 + moves.split(","):
        after = skull.after(position, 0, ACTIONS[move])[0]
        seen, position = impressions_after(seen, position, after), after
    skull_card.describe(position, seen, skull.IN_HAND, mix)
    facts = mix.scratch.features
    assert (facts[skull_card.DANGER], facts[skull_card.BIDDER_DANGER]) == (danger, bidder_danger)


@pytest.mark.parametrize(
    ("last", "lines"),
    [
        ('do = "turn cheapest"', 1),
        ('do = "turn cheapest", roll = 5', 2),
        ('do = "turn cheapest", if = "count < 0"', 2),
        ('do = "turn raiser"', 2),  # there may be none
    ],
)
def test_a_rule_for_every_position_ends_its_section(tmp_path, last, lines):
    (tmp_path / "own.toml").write_text(f'game = "skull"\nturning = [{{ {last} }}]')
    card = read_card(tmp_path / "own.toml")
    assert len(card.section("turning")) == len(card.optional_rules()) + 1 == lines
    write_card(tmp_path / "copy.toml", card)
    assert read_card(tmp_path / "copy.toml") == card


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode("utf-16"),
        TEXT.upper().encode(),
        TEXT.replace(" and ", ",").replace(">= 3", "> 2").replace("k + 2", "k+2").encode(),
        TEXT.replace("<=", "\u2264").encode(),
    ],
)
def test_a_card_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "mine.toml").write_bytes(saved)
    assert read_card(tmp_path / "mine.toml") == read_card(STORED)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "this bluffkit reads 1"),
        ("[2, 4]", "[4, 2]", "must rise"),
        ("turning =", "turnin =", "did you mean turning"),
        ("room >=", "rom >=", "after_a_bid, rule 2: .* did you mean room"),
        ("leads and", "room > 1 and", "a fact here cannot be 'room'"),
        ("leads and", "leads or", "is not a condition"),
        ("leads and", "discs < 2 and", "can never be true"),
        ("leads and", "leads = 1 and", "a yes or no"),
        ("room >= 2", "room", "is a number"),
        ("turn raiser", "pass", "do cannot be 'pass'"),
        ("[4, 5]", "[4, 5, 5]", "each of the 2 columns"),
        ("roll = 3", "roll = 7", "from 0 to 6"),
        ("roll = 3", "rolls = 3", "did you mean roll"),
        ('"lay skull"', "lay skull", "not valid TOML"),
        ('[{ do = "turn raiser" }]', '["turn raiser"]', "a rule reads like"),
        ('{ do = "turn raiser" }', '{ do = "turn raiser" },' * 60, "a card can hold 59"),
    ],
)
def test_a_bad_card_gets_one_clear_line(tmp_path, old, new, words):
    (tmp_path / "mine.toml").write_text(TEXT.replace(old, new))
    with pytest.raises(bluffkit.InputError, match=words) as caught:
        bluffkit.make_bot("skull", tmp_path / "mine.toml", 0)
    assert "\n" not in str(caught.value)


def test_a_card_plays_only_its_own_game():
    with pytest.raises(bluffkit.InputError, match="a card for Skull"):
        bluffkit.make_bot("perudo", STORED, 0)


@pytest.mark.parametrize(("game", "bot"), [("skull", "counter"), ("perudo", "sailor")])
def test_a_copy_of_the_card_plays_alike_until_it_is_edited(tmp_path, game, bot):
    def wins(player):
        return bluffkit.match(f"{game}(players=3)", [player, bot, bot], games=600).players[0].wins

    bluffkit.show_card(game, copy := tmp_path / "mine.toml")
    assert wins(copy) == wins("card")
    with pytest.raises(bluffkit.InputError, match="exists"):
        bluffkit.show_card(game, copy)
    write_card(copy, edited := shipped_card(game)._replace(rules=shipped_card(game).rules[:1]))
    assert wins(copy) < wins("card")
    assert card_text.measured(edited) is None


@pytest.mark.parametrize("game", VOCABULARIES)
def test_a_shipped_card_is_one_page_with_figures_for_these_very_rules(tmp_path, game):
    card = shipped_card(game)
    assert len(card.optional_rules()) <= 8
    assert card_text.measured(card) is not None
    text = bluffkit.show_card(game, tmp_path / "card.pdf")
    assert len(re.findall(r"^ ?\d+\. ", text, re.MULTILINE)) == len(card.optional_rules())
    assert b"/MediaBox [ 0 0 595 792 ]" in (tmp_path / "card.pdf").read_bytes()


@pytest.mark.parametrize("game", VOCABULARIES)
def test_the_card_wins_its_share_against_two_of_any_honest_bot(game):
    for bot in honest_bots(parse_rules(game)):
        won = bluffkit.match(f"{game}(players=3)", ["card", bot, bot], games=900).players[0]
        assert won.win_rate > 1 / 3, bot


@pytest.mark.parametrize("game", VOCABULARIES)
def test_every_word_of_a_card_is_documented(game):
    page = (Path(__file__).parents[2] / "docs" / "cards.md").read_text(encoding="utf-8")
    words = VOCABULARIES[game]
    options = [option for moment in words.moments.values() for option in moment.options]
    assert [
        name for name in (*words.facts, *words.moments, *options) if f"`{name}`" not in page
    ] == []


def test_tuning_finds_that_a_card_should_sometimes_call():
    card = Card("perudo", (2,), ())
    card = card._replace(rules=(card.plain_rule("after_a_bid", "raise surest"),))
    plan = Plan(1, {"slack": range(-4, -3)}, ("challenge", "open strong"), {"sailor": 0.2})
    (rule,) = next(tuned(card, plan, 100, 0)).optional_rules()
    assert (rule.option, card.words.sentence(rule.conditions)) == (
        "challenge",
        "the bid's slack is at most \N{MINUS SIGN}4",
    )


@pytest.mark.parametrize(
    ("game", "rival", "wins"), [("perudo", "sailor", 327), ("skull", "counter", 365)]
)
def test_a_long_card_that_was_copied_from_a_release_plays_as_it_did(game, rival, wins):
    players = [STORED.with_name(f"{game}-v1.toml"), rival, rival]
    played = bluffkit.match(f"{game}(players=3)", players, games=600, seed=1, fixed_order=True)
    assert played.players[0].wins == wins


@pytest.mark.parametrize(
    ("game", "term", "fact"),
    [("perudo", "Slack", "slack"), ("perudo", "Surest raise", "surest"), ("skull", "Risk", "risk")],
)
def test_the_worked_example_has_the_sums_that_the_player_does(game, term, fact):
    EXAMPLES[game].describe(mix := new_mix())
    text = EXAMPLES[game].sums[term].translate({0x2212: "-", 0xD7: "*"})
    working, result = re.search(r"(\d+ [-+*][-+* \d]*) = (-?\d+)", text).groups()
    assert (
        eval(working) == int(result) == mix.scratch.features[VOCABULARIES[game].facts[fact].number]
    )


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ('if = "slack <= -3", do = "challenge"', "No rule fits, so make your best raise."),
        ('if = "slack <= -2", do = "challenge"', "Rule 1 is the first that fits, so call dudo."),
        ('do = "challenge", roll = 2', "first that fits if you roll a 1, so call dudo."),
        ('do = "jump"', "Rule 1 is the first that fits, so bid par of your strong face."),
    ],
)
def test_the_example_follows_the_card_that_it_is_printed_on(tmp_path, rule, verdict):
    (path := tmp_path / "own.toml").write_text(f'game = "perudo"\nafter_a_bid = [{{ {rule} }}]')
    assert card_text.example(read_card(path)).endswith(verdict)


@pytest.mark.parametrize("game", VOCABULARIES)
def test_no_two_rivals_in_the_league_share_a_name(game):
    """The reports look them up by name, and would lose one."""
    names = [name for group in kinds_of(game).values() for name in group]
    assert len(names) == len(set(names))
