"""What a user does in the page."""

import json
from pathlib import Path

from playwright.sync_api import expect
from tools import needed

ROOT = Path(__file__).parent.parent.parent
NAME = "<img src=x>"
MATCH_ID = "JSON.parse(sessionStorage.match)"
COMPILING = 240_000  # milliseconds that the first search may take
PHONE = {"width": 360, "height": 640}

expect.set_options(timeout=60_000)  # the server may be compiling in the background


def sit(page, url, game, more=0):
    page.goto(url)
    page.click(f".games label:has([value={game}])")
    page.fill("[name=name]", NAME)
    for _ in range(more):
        page.click("#add-opponent")
    page.click("#start")
    expect(page.locator("#own h2")).to_have_text(NAME)


def sit_at(page, url, game, opponents, name=""):
    """Past the lobby, and with no review, which would take longer than the test."""
    setup = json.dumps({"game": game, "opponents": opponents, "name": name})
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


def expect_accessible(page):
    needed(ROOT / "web/js/node_modules/.bin/esbuild")  # from `npm install`, which brings axe too
    page.evaluate((ROOT / "web/js/node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run()")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
