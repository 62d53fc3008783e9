"""Matches in a real browser, against the real command."""

import pytest
from browsing import (
    COMPILING,
    PHONE,
    double_click,
    expect_accessible,
    expect_in_view,
    keys_on_offer,
    move,
    move_sent,
    overbid,
    pretend,
    sit,
    sit_at,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

NOTHING_IS_CUT = (
    "[...document.querySelectorAll('.seat h2')].every(name => name.scrollWidth <= name.clientWidth)"
)
HINT = {
    "moves": {"9x4": 0.996, "8x4": 0.004},
    "values": {"9x4": 0.2, "8x4": 0.19},
    "costs": {"9x4": 0, "8x4": 0.01},
    "verdicts": {"9x4": "sound", "8x4": "slip"},
    "natural": [],
    "odds": 0.0004,
    "odds_by_dice": 1,
    "trust": 0,
    "why": ["It is so."],
    "assumed": "They are solvers.",
}


@pytest.mark.parametrize(
    ("game", "width", "more", "liked"), [("dice", 360, 4, "enlb"), ("skull", 1100, 0, "enpf123s")]
)
@pytest.mark.thorough
def test_a_whole_match_by_keyboard(page, url, game, width, more, liked):
    page.set_viewport_size({"width": width, "height": 800})
    sit(page, url, game, more)
    keys_on_offer(page)
    page.keyboard.press("h")
    expect(page.locator("#hint li").first).to_contain_text("%", timeout=COMPILING)
    while "r" not in (keys := keys_on_offer(page)[1]):
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        key = next(key for key in liked if key in keys)
        move(page, key, *["Enter"] * (f"{key}0" in keys))
    expect(page.locator("#winner")).to_contain_text("the match")
    expect(page.locator("#review td").first).to_have_text("1", timeout=COMPILING)
    assert page.locator("img").count() == 0
    page.keyboard.press("r")
    expect(page.locator("#centre")).to_contain_text("Round 1:")


def test_only_legal_bids_are_offered_and_a_reload_keeps_the_seat(page, url):
    sit(page, url, "dice")
    expect(page.get_by_label("Fewer")).to_be_disabled()
    expect(page.get_by_role("button", name="Liar!")).to_have_count(0)
    for key in "6" + "+" * 25:
        page.keyboard.press(key)
    page.get_by_role("button", name="Bid 20 sixes").click()
    expect(page.locator("#centre")).to_contain_text("the bid was false")
    shown, counted = page.locator(".pieces .die:not(.unseen)"), page.locator(".die.counts")
    assert (shown.count(), counted.count()) == (
        20,
        page.locator('.pieces :is([aria-label^="six"], [aria-label^="one"])').count(),
    )
    before = page.locator(".felt").aria_snapshot()
    page.reload()
    expect(page.get_by_role("button", name="Next round")).to_be_focused()
    assert page.locator(".felt").aria_snapshot() == before
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("The last player with dice wins")
    page.get_by_role("dialog").get_by_role("button", name="Perudo").click()
    card = page.get_by_role("img", name="The strategy card for Perudo")
    expect(card).not_to_have_js_property("naturalWidth", 0)


def test_a_double_click_is_one_action_and_skull_is_explained(page, url):
    sit_at(page, url, "skull", ["gardener"] * 2)
    move(page, "s")
    keys_on_offer(page)
    expect(page.locator("#own .top")).to_have_text("top")
    expect(page.locator("#own .disc")).to_have_accessible_name("face-down skull")
    assert page.locator("#rivals .top").count() == 2
    move(page, "3")
    expect(page.locator("#own .disc")).to_have_accessible_name("skull")
    double_click(page, "Give up a flower")
    expect(page.locator("#centre")).to_contain_text("go back to their owners. You start the next")
    page.wait_for_timeout(400)
    double_click(page, "Next round")
    expect(page.locator("#centre")).to_contain_text("Round 2: 0 discs down")
    page.keyboard.press("?")
    for words in (
        "two stars win",
        "go back to their owners",
        "starts the next",
        "with that number",
    ):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    assert {"F", "S", "P", "H", "N", "E", "R"} <= set(page.locator("dialog kbd").all_inner_texts())
    assert page.locator("#rivals kbd").all_inner_texts() == ["1", "2"]


def test_the_last_reveal_waits_and_a_skip_is_heard_while_a_bot_moves(page, url):
    sit_at(page, url, "dice(dice=1)", ["sailor"] * 7, "Sailor")
    overbid(page, 8)
    page.wait_for_timeout(300)
    expect(page.locator("#centre")).to_contain_text("Sailor (you) loses the last die")
    move(page, "n")
    held = []
    page.route("**/step", lambda route: held.append(route), times=1)
    while not held:
        page.keyboard.press("n")
    page.get_by_role("button", name="Skip to the end").click()
    held[0].continue_()
    expect(page.locator("#winner")).to_contain_text("wins the match")
    assert page.locator("#log h2").count() == 7
    expect(page.locator("#log li").first).to_have_text("Sailor (you) bids 8 sixes.")


def test_a_bid_is_typed_as_it_is_said_even_after_a_change_of_pace(page, url):
    sit_at(page, url, "dice", ["fool"] * 2)
    page.focus("#pace")
    page.select_option("#pace", label="Slow")
    for keys, label in (("34", "3 fours"), ("126", "12 sixes"), ("104", "10 fours")):
        page.keyboard.type(keys)
        expect(page.locator(".bid")).to_have_text(f"Bid {label}")
        page.wait_for_timeout(1250)
    page.fill("#quantity", "99")
    expect(page.locator(".bid")).to_have_text("Fours: 1 to 15")
    page.locator("#quantity").blur()
    page.keyboard.type("q12")
    move(page, "b")
    expect(page.locator("#log li").first).to_have_text("You bid 12 fours.")


def test_ten_can_be_typed_in_skull(page, url):
    sit_at(page, url, "skull", ["gardener"] * 5)
    pretend(page, url, legal=[f"bid {number}" for number in range(1, 13)])
    assert move_sent(page, "1", "0") == "bid 10"
    expect(page.locator("#error")).to_be_visible()
    assert move_sent(page, "1", "Enter") == "bid 1"


def test_two_tabs_have_two_matches(page, url):
    sit_at(page, url, "dice(dice=2)", ["fool"])
    other = page.context.new_page()
    sit_at(other, url, "skull", ["blind"])
    page.reload()
    expect(page.locator("#centre")).to_contain_text("4 dice in play")
    third = page.context.new_page()
    third.goto(url)
    third.get_by_role("button", name="Go back to it").click()
    expect(third.locator("#centre")).to_contain_text("4 dice in play")


def test_the_page_waits_for_a_server_that_is_away(page, url):
    sit_at(page, url, "dice(dice=2)", ["fool"])
    page.route("**/table.js", lambda route: route.abort(), times=1)
    page.route("**/api/**", lambda route: route.abort())
    page.reload()
    expect(page.locator("#away")).to_contain_text("Trying again")
    page.unroute("**/api/**")
    expect(page.locator("#centre")).to_contain_text("4 dice in play")
    expect(page.locator("#away")).to_have_count(0)


def test_eight_players_fit_with_a_hint_and_their_whole_names(page, url):
    page.route("**/hint?*", lambda route: route.fulfill(json=HINT))
    sit_at(page, url, "dice(wild=ones)", ["teacher"] * 7, "W" * 20)
    for width, height in ((1366, 650), (360, 640)):
        page.set_viewport_size({"width": width, "height": height})
        page.keyboard.press("h")
        expect(page.locator("#hint li")).to_have_text(["Bid 9 fours99.6%"])
        expect(page.locator("#hint")).to_contain_text("under 0.1%, or 100% by your dice")
        expect_in_view(page, "#rivals", "#own", "#hint", "#controls")
        assert page.evaluate(NOTHING_IS_CUT)
    overbid(page, 40)
    ones, sixes = (page.locator(f'.pieces [aria-label^="{n}"]').count() for n in ("one", "six"))
    counted = f"{ones + sixes} sixes" + f", counting {ones} wild one" * (ones > 0)
    expect(page.locator("#centre")).to_contain_text(counted)


def test_palifico_and_calza_are_explained_as_they_come_up(page, url):
    sit_at(page, url, "perudo(dice=2,calza=true)", ["fool"] * 5)
    expect(page.get_by_label("Face 1")).to_be_disabled()
    overbid(page, 12)
    move(page, "n")
    expect(page.locator(".note")).to_contain_text("Palifico!")
    expect(page.get_by_label("Face 1")).to_be_enabled()
    page.route("**/hint?*", lambda route: route.fulfill(json=HINT))
    page.set_viewport_size(PHONE)
    page.keyboard.press("h")
    expect_in_view(page, "#hint li", ".note", "#centre > .dim", "#controls")
    pretend(page, url, palifico=False, bid=[2, 1], calls=["challenge", "calza"])
    expect(page.locator(".note b")).to_have_text(["Ones", "Calza"])
    assert move_sent(page, "c") == "calza"


def test_house_rules_are_plain_choices_and_are_played(page, url):
    page.goto(url)
    expect(page.locator(".games b")).to_have_text(
        ["Perudo", "Liar's Dice", "Bluff", "Dahua", "Skull"]
    )
    page.get_by_text("House rules").click()
    page.get_by_label("Opponent 1", exact=True).select_option(label="Solver")
    page.get_by_label("What is lost").select_option(label="Lives, of 2")
    page.get_by_label("in your turn").select_option(label="Spot on: all others lose one")
    expect(page.locator("#opponents")).to_contain_text("It cannot play these rules")
    expect_accessible(page)
    page.get_by_label("A match is").select_option(label="One round")
    expect(page.locator("#start")).to_be_disabled()
    page.get_by_label("A match is").select_option(label="Until one is left")
    for place in "123":
        page.get_by_label(f"Opponent {place}", exact=True).select_option(label="Sailor")
    page.click("#start")
    overbid(page, 20)
    move(page, "n")
    expect(page.locator("#own .lives")).to_have_accessible_name("1 life")
    expect(page.locator("#log h2").last).to_have_text("Round 2")
    assert page.locator("#own .die").count() == 5


def test_a_hint_gives_values_and_reasons_and_a_rival_shows_its_habits(page, url):
    sit_at(page, url, "skull", ["trapper", "person"])
    move(page, "f")
    keys_on_offer(page)
    page.keyboard.press("h")
    expect(page.locator("#more .values")).to_contain_text("Bid 1", timeout=COMPILING)
    expect(page.locator("#why")).not_to_be_empty()
    expect(page.get_by_role("button", name="People")).to_have_attribute("aria-pressed", "true")
    expect_accessible(page)
    page.get_by_role("button", name="Solvers").click()
    expect(page.locator("#more .dim").first).to_contain_text("the others play perfectly")
    page.route("**/habits?*", lambda route: route.fulfill(json={"habits": [[], ["traps"], []]}))
    page.locator("#rivals .seat").first.click()
    expect(page.locator("#hint")).to_contain_text("Trapper so far")
    expect(page.locator("#hint li")).to_have_text("traps")
    expect_accessible(page)


def test_a_top_disc_is_tapped_to_turn_it_and_no_button_covers_the_hint(page, url):
    page.set_viewport_size(PHONE)
    turns = [f"turn {seat}" for seat in range(1, 6)]
    hint = HINT | {"moves": dict.fromkeys(turns, 0.2), "odds_by_dice": None}
    page.route("**/hint?*", lambda route: route.fulfill(json=hint))
    sit_at(page, url, "skull", ["gardener"] * 5)
    move(page, "f")
    keys_on_offer(page)
    pretend(page, url, legal=turns)
    page.keyboard.press("h")
    expect(page.locator("#hint")).to_contain_text("If the others play like solvers")
    above, below = (page.locator(each).bounding_box() for each in ("#hint p", "#controls"))
    assert above["y"] + above["height"] <= below["y"]
    with page.expect_request("**/move") as sent:
        page.locator("#rivals .top").nth(1).click()
    assert sent.value.post_data_json["move"] == "turn 2"


def test_a_failed_request_does_not_stall_the_match(page, url):
    sit_at(page, url, "skull", ["gardener"] * 2)
    for path in ("**/step", "**/hint?*"):
        page.route(path, lambda route: route.fulfill(status=500, body="no"), times=1)
    move(page, "f")
    expect(page.locator("#centre")).to_contain_text("No bid yet")
    page.get_by_role("button", name="Hint").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#hint li").first).to_be_visible(timeout=COMPILING)


def test_a_held_enter_stops_at_the_showdown(page, url):
    sit_at(page, url, "dice(dice=2)", ["sailor"])
    page.get_by_label("Face 6").click()
    page.fill("#quantity", "4")
    page.keyboard.down("Enter")
    expect(page.get_by_role("button", name="Next round")).to_be_focused()
    for _ in range(5):
        page.keyboard.down("Enter")
    page.wait_for_timeout(300)
    expect(page.locator("#centre .verdict")).to_be_visible()
    expect_accessible(page)
    page.keyboard.press("?")
    expect_accessible(page)
