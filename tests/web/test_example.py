"""The static page that plays a whole match, with nothing behind it but files."""

import functools
import http.server
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from tools import needed

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
# Its first button is never a bid while there is a call, so a match is soon over.
PLAY_ON = "() => { for (let b; (b = document.querySelector('#moves button')); ) b.click(); }"


def test_it_plays_each_game_to_the_end_from_the_shipped_files():
    program, errors = needed("chromium", "chromium-browser", "google-chrome"), []
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.on("pageerror", errors.append)
        page.goto(f"http://127.0.0.1:{server.server_port}/examples/match.html")
        for game, last_seat in (("Perudo", 1), ("Perudo for four", 3), ("Skull for three", 2)):
            page.select_option("#game", game)
            expect(page.locator("#standing")).to_contain_text(f"Bot {last_seat}", timeout=120_000)
            page.evaluate(PLAY_ON)
            expect(page.locator("#own")).to_contain_text("won the match")
        server.shutdown()
    assert errors == []
