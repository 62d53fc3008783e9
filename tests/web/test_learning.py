"""The review, the study board, the drill and an entered match, in a real browser."""

import json
import re

import pytest
from browsing import COMPILING, NAME, PHONE, expect_accessible, overbid
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_match_is_saved_reopened_and_studied(page, url, tmp_path):
    page.goto(url)
    setup = {"game": "dice(dice=1)", "opponents": ["sailor"], "name": NAME}
    deals = (page.request.post(f"{url}api/matches", data=setup).json() for _ in range(50))
    begun = next(view for view in deals if view["seats"][0]["hand"] != [6])
    page.evaluate("id => { sessionStorage.match = JSON.stringify(id) }", begun["id"])
    page.reload()
    overbid(page, 2)
    page.get_by_role("link", name="Save this match").wait_for()
    page.route("**/api/**", lambda route: route.abort())
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save this match").click()
    page.unroute("**/api/**")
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
    expect(page.locator("#centre")).to_contain_text(f"{NAME} bids 2")
    page.get_by_label("Make it a 6").click()
    address = "#study?game=dice(dice=1)&hand=6&others=1&opener=0&moves=2x6"
    expect(page).to_have_url(re.compile(re.escape(f"{address}&names=")))
    page.reload()
    expect(page.locator("#own .pieces .die")).to_have_count(1)
    page.get_by_role("button", name="Start").click()
    expect(page).to_have_url(re.compile(re.escape(f"{address}&at=0")))
    page.go_back()
    expect(page.locator("#centre")).to_contain_text("bids 2")


def test_the_drill_prices_an_answer_and_keeps_a_score_for_each_game(page, url):
    page.add_init_script("localStorage.drill = '\"dice(dice=1)\"'")
    page.goto(f"{url}#drill")
    held = []
    for count in (1, 2):
        answer = page.locator("#controls [data-key=b], #controls [data-key=l]").first
        answer.press("Enter", timeout=COMPILING)
        expect(page.locator(".values .chosen")).to_have_count(1)
        expect(page.locator("#score")).to_contain_text(f"of {count}")
        expect_accessible(page)
        if count == 2:
            page.route("**/api/drill", lambda route: held.append(route), times=1)
        page.keyboard.press("n")
    expect(page.locator(".thinking")).to_be_visible()
    page.wait_for_timeout(200)
    page.get_by_label("Game").select_option("skull")
    held[0].continue_()
    expect(page.locator("#centre")).to_contain_text("down", timeout=COMPILING)
    expect(page.get_by_label("Game")).to_have_value("skull")
    expect(page.locator("#score")).not_to_contain_text("of 2")


def tap(page, *names):
    for name in names:
        step = page.get_attribute("#entry", "data-step")
        page.get_by_role("button", name=name).press("Enter")
        page.wait_for_selector(f'#entry:not([data-step="{step}"])')


def test_a_real_match_is_entered_on_a_phone_and_its_review_is_studied(page, url):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}#enter")
    page.get_by_text("House rules").click()
    page.get_by_label("Dice each").select_option("1")
    page.get_by_label("Players").select_option("3")
    page.get_by_label("Who plays after you").fill("Ann")
    expect_accessible(page)
    page.get_by_role("button", name="Begin").click()
    tap(page, "Rolled a 2", "Undo", "Rolled a 3")
    page.keyboard.type("36")
    tap(page, "Bid 3 sixes")
    expect(page.locator(".prompt")).to_have_text("What did Ann do?")
    page.reload()
    tap(page, "Liar!")
    expect(page.locator("#controls .bids button")).to_have_text(["0", "1", "2"])
    expect_accessible(page)
    tap(page, "1 in all")
    expect(page.locator(".worst .grade")).to_have_text("Blunder", timeout=COMPILING)
    expect(page.locator("#review")).to_contain_text("What the shark would have learned")
    expect_accessible(page)
    page.locator(".choices a").click()
    expect(page.locator("#rivals h2").first).to_have_text("Ann")
    expect(page.locator(".values .chosen")).to_contain_text("Bid 3 sixes")
    expect(page.locator("#hands .grid button")).to_have_count(6)
    expect_accessible(page)
    page.go_back()
    expect(page.locator(".choices a")).to_be_in_viewport()
    expect(page.locator(".habits thead")).to_contain_text("In 1 match of dice")
    habit = page.locator(".habits tbody th").inner_text()
    page.get_by_role("link", name=f"Drill: {habit}").click()
    expect(page.locator("#score")).to_contain_text(f"in which you might {habit}")


def test_skull_is_entered_from_what_was_seen(page, url):
    page.goto(f"{url}#enter")
    page.get_by_label("Game").select_option("skull")
    page.get_by_label("Players").select_option("2")
    page.get_by_role("button", name="Begin").click()
    tap(page, "Lay the skull", "Lay a disc", "Bid 1", "Pass", "Turn your skull", "Give up a flower")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save this match").click()
    assert json.loads(saved.value.path().read_text())["rounds"][0]["seen"][-1] == "lose flower"
    page.get_by_role("button", name="Review the finished rounds").click()
    expect(page.locator(".choices a")).to_have_count(3, timeout=COMPILING)
    assert len(set(page.locator(".choices a").all_inner_texts())) == 3


def test_a_change_of_game_or_rivals_keeps_the_board(page, url):
    page.route(re.compile("/study/(advice|mixes)"), lambda route: route.fulfill(status=400))
    page.goto(f"{url}#study?game=perudo(players=3)&hand=13455&others=4,2&opener=1&moves=3x5,4x5")
    page.get_by_label("Players").select_option("4")
    expect(page).to_have_url(re.compile(r"players=4\)&hand=13455&others=4,2,5&opener=1&moves=3x5"))
    page.get_by_role("button", name="Solvers").click()
    page.get_by_label("Game").select_option("bluff")
    expect(page).to_have_url(re.compile("bluff.*hand=13455&others=4,2,5.*3x5,4x5&rivals=solvers"))


def test_with_only_a_skull_left_the_advice_is_no_hopeless_bid(page, url):
    spot = "game=skull(players=3)&discs=1,4,4&starter=1&moves=disc,disc,skull,bid+1,pass"
    page.goto(f"{url}#study?{spot}")
    expect(page.locator(".values tbody tr").first).to_contain_text("Pass100%", timeout=COMPILING)
    expect_accessible(page)


def test_an_oversized_file_is_named(page, url, tmp_path):
    (tmp_path / "big.json").write_bytes(b"\xff" * 100_000)  # which is three times that as text
    page.goto(f"{url}#review")
    page.set_input_files("[type=file]", tmp_path / "big.json")
    expect(page.locator("#error")).to_contain_text("ig.json is too large to be a saved match")
    expect_accessible(page)
