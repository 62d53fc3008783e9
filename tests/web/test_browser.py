"""Whole matches in a real browser, against the real command."""

import functools
import http.server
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


@pytest.fixture
def page(browser):
    page, faults = browser.new_context().new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1") or faults.append(sent))
    yield page
    page.context.close()
    assert faults == []


def sit(page, url, game, more=0):
    page.goto(url)
    page.select_option("#pace", label="Instant")
    page.click(f".games label:has([value={game}])")
    page.fill("[name=name]", NAME)
    for _ in range(more):
        page.click("#add-opponent")
    page.click("#start")
    expect(page.locator("#own h2")).to_have_text(NAME)


def keys_on_offer(page):
    page.wait_for_selector("#controls button")
    return page.evaluate(
        "[document.getElementById('match').dataset.step,"
        " [...document.querySelectorAll('#controls button:enabled')].map(b => b.dataset.key)]"
    )


@pytest.mark.parametrize(
    ("game", "width", "more", "liked"), [("dice", 360, 4, "nelb"), ("skull", 1100, 0, "nepf123s")]
)
def test_a_whole_match_by_keyboard(page, url, game, width, more, liked):
    page.set_viewport_size({"width": width, "height": 800})
    sit(page, url, game, more)
    keys_on_offer(page)
    page.keyboard.press("h")
    expect(page.locator("#hint li").first).to_contain_text("%")
    step, keys = keys_on_offer(page)
    while "r" not in keys:
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.keyboard.press(next(key for key in liked if key in keys))
        page.wait_for_selector(f'#match:not([data-step="{step}"])')
        step, keys = keys_on_offer(page)
    expect(page.locator("#winner")).to_contain_text("the match")
    expect(page.locator("#review td").first).to_have_text("1")
    assert page.locator("img").count() == 0
    page.keyboard.press("r")
    expect(page.locator("#centre")).to_contain_text("Round 1:")


def test_only_legal_bids_can_be_entered_and_a_reload_keeps_the_seat(page, url):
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
    before = page.locator(".felt").inner_html()
    page.reload()
    expect(page.get_by_role("button", name="Next round")).to_be_focused()
    assert page.locator(".felt").inner_html() == before
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("The last player with dice wins")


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
