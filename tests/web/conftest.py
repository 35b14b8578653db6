"""A real server on loopback for each test, and a headless Chromium."""

import contextlib
import shutil

import pytest

from tests.web.helpers import running_server

QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "maps"


@pytest.fixture
def api(folder):
    with running_server(folder) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture
def visit(api, browser):
    """Open a path in a browser of its own. A script's error, or any outside request, fails."""
    faults = []

    def open_page(path, **options):
        options = {"viewport": {"width": 1366, "height": 800}} | options
        context = browser.new_context(base_url=str(api.base_url), **options)
        page = contexts.enter_context(context).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: error.name == "Error" or faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    with contextlib.ExitStack() as contexts:
        yield open_page
    assert faults == []
