"""A real browser, and the real command for it to talk to."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright
from tools import needed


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
    local = ("http://127.0.0.1", "blob:", "file:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent))
    yield page
    page.evaluate("localStorage.clear()")
    for each in context.pages:
        each.close()
    assert faults == []
