"""The static pages, with nothing behind them but files."""

import functools
import http.server
import shutil
import threading
from contextlib import contextmanager

import pytest
from browsing import PHONE, ROOT, expect_accessible
from playwright.sync_api import expect

import bluffkit

pytestmark = pytest.mark.slow

# The first button is never a bid while there is a call, so a match is soon over.
PLAY_ON = """async () => {
  const news = document.querySelector('#news');
  for (let tries = 0; tries < 3000 && !news.textContent.includes('the match'); tries++) {
    document.querySelector('#moves button')?.click();
    await new Promise((resolve) => setTimeout(resolve));
  }
  return news.textContent;
}"""
NO_PAUSES = "{ const wait = setTimeout; window.setTimeout = (then) => wait(then); 0 }"


@contextmanager
def serving(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_game_plays_to_the_end_from_its_small_table(page):
    page.add_init_script(NO_PAUSES)
    with serving(ROOT) as site:
        page.goto(f"{site}/examples/match.html")
        page.select_option("#rivals", "sharp")
        expect(page.locator(".seat")).to_have_count(4)
        assert "the match" in page.evaluate(PLAY_ON)
        expect_accessible(page)


def test_as_a_file_it_plays_skull_among_people_and_takes_a_double_click_as_one(page):
    page.set_viewport_size(PHONE)
    page.goto((ROOT / "examples" / "match.html").as_uri())
    page.select_option("#game", label="Skull")
    page.get_by_role("button", name="Lay a flower").dblclick()
    expect(page.locator("#log li", has_text="You lay")).to_have_text(["You lay a flower."])
    expect(page.locator("#log")).to_contain_text("lays a disc.")
    expect_accessible(page)
    page.evaluate(NO_PAUSES)
    assert "the match" in page.evaluate(PLAY_ON)
    page.select_option("#game", label="Perudo")
    page.select_option("#rivals", "sharp")
    expect(page.locator("#news")).to_contain_text("python -m http.server")


def test_the_lookup_page_answers_from_an_export(page, tmp_path):
    shutil.copy(ROOT / "examples" / "page.html", tmp_path)
    shutil.copy(ROOT / "web" / "static" / "bluffkit.js", tmp_path)
    bluffkit.export(bluffkit.load_solved("dice(dice=2)"), tmp_path / "table.json")
    with serving(tmp_path) as site:
        page.goto(f"{site}/page.html")
        page.fill("#bids", "4x6")
        expect(page.locator("#advice")).to_have_text("challenge: 100%")
