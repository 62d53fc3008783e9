"""Whole matches in a real browser, against the real command."""

import functools
import http.server
import json
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from tools import needed

import bluffkit

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
NAME = "<img src=x>"
MATCH_ID = "JSON.parse(sessionStorage.match)"
COMPILING = 600_000  # milliseconds that the first search may take

expect.set_options(timeout=60_000)  # the server may be compiling in the background


@pytest.fixture(scope="module")
def url():
    command = [sys.executable, "-m", "bluffkit", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    program = needed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def context(browser):
    context = browser.new_context(reduced_motion="reduce")
    context.add_init_script("localStorage.pace ??= '\"0\"'; localStorage.sound = '\"false\"'")
    return context


@pytest.fixture
def page(context):
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1") or faults.append(sent))
    yield page
    page.evaluate("localStorage.clear()")
    for each in context.pages:
        each.close()
    assert faults == []


def sit(page, url, game, more=0):
    page.goto(url)
    page.click(f".games label:has([value={game}])")
    page.fill("[name=name]", NAME)
    for _ in range(more):
        page.click("#add-opponent")
    page.click("#start")
    expect(page.locator("#own h2")).to_have_text(NAME)


def sit_at(page, url, game, opponents, name="", **rules):
    """Past the lobby, and with no review, which would take longer than the test."""
    setup = json.dumps({"game": game, "opponents": opponents, "name": name, "rules": rules})
    page.add_init_script(f"localStorage.setup = {json.dumps(setup)}")
    page.route("**/review", lambda route: route.fulfill(status=400, json={"error": "not now"}))
    page.goto(url)
    page.locator("#start").press("Enter")
    page.wait_for_selector("#controls button")


def keys_on_offer(page):
    page.wait_for_selector("#controls button")
    return page.evaluate(
        "[document.getElementById('match').dataset.step,"
        " [...document.querySelectorAll('#controls button:enabled')].map(b => b.dataset.key)]"
    )


def move(page, *keys):
    """Press keys of which the last moves the match on."""
    step, _ = keys_on_offer(page)
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector(f'#match:not([data-step="{step}"])')


def overbid(page, dice):
    """Every die a six, which the next player can only challenge."""
    page.get_by_label("Face 6").click()
    page.fill("#quantity", str(dice))
    move(page, "Enter")
    page.wait_for_selector("#centre .verdict")


def double_click(page, name):
    """The second click comes once the first has had its effect."""
    button = page.get_by_role("button", name=name)
    box, step = button.bounding_box(), page.get_attribute("#match", "data-step")
    page.evaluate("document.onclick = () => window.clicks++; window.clicks = 0")
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_selector(f'#match:not([data-step="{step}"]) #controls button')
    assert page.evaluate("window.clicks") == 1


def pretend(page, url, **changes):
    """Show the match as it would seldom be dealt."""
    view = page.request.get(f"{url}api/matches/{page.evaluate(MATCH_ID)}").json()
    page.route("**/api/matches/*", lambda route: route.fulfill(json=view | changes))
    page.reload()
    page.wait_for_selector("#controls button")


def move_sent(page, *keys):
    with page.expect_request("**/move") as sent:
        for key in keys:
            page.keyboard.press(key)
    return sent.value.post_data_json["move"]


def expect_in_view(page, *selectors):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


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
        page.locator('.pieces [aria-label^="six"]').count(),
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
    sit_at(page, url, "dice", ["sailor"] * 7, "Sailor", dice=1)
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


def test_ten_can_be_typed_even_after_a_change_of_pace(page, url):
    sit_at(page, url, "dice", ["fool"] * 2, dice=5)
    page.focus("#pace")
    page.select_option("#pace", label="Slow")
    page.keyboard.type("410")
    expect(page.locator(".bid")).to_have_text("Bid 10 fours")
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
    sit_at(page, url, "dice", ["fool"], dice=2)
    other = page.context.new_page()
    sit_at(other, url, "skull", ["blind"])
    page.reload()
    expect(page.locator("#centre")).to_contain_text("4 dice in play")
    third = page.context.new_page()
    third.goto(url)
    third.get_by_role("button", name="Go back to it").click()
    expect(third.locator("#centre")).to_contain_text("4 dice in play")


def test_the_page_waits_for_a_server_that_is_away(page, url):
    sit_at(page, url, "dice", ["fool"], dice=2)
    page.route("**/table.js", lambda route: route.abort(), times=1)
    page.route("**/api/**", lambda route: route.abort())
    page.reload()
    expect(page.locator("#away")).to_contain_text("Trying again")
    page.unroute("**/api/**")
    expect(page.locator("#centre")).to_contain_text("4 dice in play")
    expect(page.locator("#away")).to_have_count(0)


def test_eight_players_fit_with_a_hint_or_a_refusal(page, url):
    hint = {"moves": {"9x4": 0.996, "8x4": 0.004}, "odds": 0.0004, "odds_by_dice": 1}
    page.route("**/hint", lambda route: route.fulfill(json=hint))
    sit_at(page, url, "dice", ["teacher"] * 7, "W" * 20, dice=5, wild="ones")
    for width, height in ((1366, 650), (360, 640)):
        page.set_viewport_size({"width": width, "height": height})
        page.keyboard.press("h")
        expect(page.locator("#hint li")).to_have_text(["Bid 9 fours99.6%"])
        expect(page.locator("#hint")).to_contain_text("under 0.1%, or 100% by your dice")
        expect_in_view(page, "#rivals", "#own", "#hint", "#controls")
        page.fill("#quantity", "41")
        page.keyboard.press("Enter")
        expect_in_view(page, "#rivals", "#own", "#error", "#controls")
    overbid(page, 40)
    ones, sixes = (page.locator(f'.pieces [aria-label^="{n}"]').count() for n in ("one", "six"))
    counted = f"{ones + sixes} sixes" + f", counting {ones} wild one" * (ones > 0)
    expect(page.locator("#centre")).to_contain_text(counted)


def test_palifico_and_calza_are_explained_as_they_come_up(page, url):
    sit_at(page, url, "perudo", ["fool"] * 5, dice=2, calza=True)
    expect(page.get_by_label("Face 1")).to_be_disabled()
    overbid(page, 12)
    move(page, "n")
    expect(page.locator(".note")).to_contain_text("Palifico!")
    expect(page.get_by_label("Face 1")).to_be_enabled()
    pretend(page, url, palifico=False, bid=[2, 3], calls=["challenge", "calza"])
    expect(page.locator(".note")).to_contain_text("Calza says that the bid is exactly right")
    assert move_sent(page, "c") == "calza"


def test_a_match_is_saved_reopened_and_studied(page, url, tmp_path):
    page.goto(url)
    setup = {"game": "dice", "opponents": ["sailor"], "name": NAME, "rules": {"dice": 1}}
    deals = (page.request.post(f"{url}api/matches", data=setup).json() for _ in range(50))
    begun = next(view for view in deals if view["seats"][0]["hand"] != [6])
    page.evaluate("id => { sessionStorage.match = JSON.stringify(id) }", begun["id"])
    page.reload()
    overbid(page, 2)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save this match").click()
    saved.value.save_as(tmp_path / "match.json")
    page.get_by_role("link", name="Review", exact=True).click()
    page.set_input_files("[type=file]", tmp_path / "match.json")
    expect(page.locator(".worst li")).to_contain_text("with 0% to win", timeout=COMPILING)
    expect(page.locator(".worst .grade")).to_have_text("Blunder")
    assert page.locator(".chart circle").count() == page.locator(".choices .grade").count() == 1
    page.get_by_role("link", name="Study this position").click()
    expect(page.locator("#hands .grid button")).to_have_count(6)
    assert page.locator("#likely .faces li").count() == 6
    page.get_by_role("button", name="Show all 12 moves").click()
    assert page.locator(".values tbody tr").count() == 12
    page.keyboard.press("ArrowRight")
    expect(page.locator("#centre")).to_contain_text("You bid 2")
    page.get_by_label("Make it a 6").click()
    address = "#study?game=dice(dice=1)&hand=6&others=1&opener=0&moves=2x6"
    expect(page).to_have_url(url + address)
    page.reload()
    expect(page.locator("#own .pieces .die")).to_have_count(1)
    page.get_by_role("button", name="Start").click()
    expect(page).to_have_url(f"{url}{address}&at=0")
    page.go_back()
    expect(page.locator("#centre")).to_contain_text("You bid 2")


def test_the_drill_prices_an_answer_and_keeps_score(page, url):
    page.add_init_script("localStorage.drill = '\"dice(dice=1)\"'")
    page.goto(f"{url}#drill")
    for count in (1, 2):
        answer = page.locator("#controls [data-key=b], #controls [data-key=l]").first
        answer.press("Enter", timeout=COMPILING)
        expect(page.locator(".values .chosen")).to_have_count(1)
        expect(page.locator("#score")).to_contain_text(f"of {count}")
        page.keyboard.press("n")


def test_the_static_example_plays_from_an_export(page, tmp_path):
    shutil.copy(ROOT / "examples" / "page.html", tmp_path)
    shutil.copy(ROOT / "web" / "static" / "bluffkit.js", tmp_path)
    table = bluffkit.load_solved("dice(dice=2)")
    bluffkit.export(table, tmp_path / "table.json")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/page.html")
        page.fill("#bids", "4x6")
        expect(page.locator("#advice")).to_have_text("challenge: 100%")
        server.shutdown()
