"""Remake the pictures of the browser pages. It needs the `dev` extra, and Chromium on PATH."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

PICTURES = Path(__file__).with_name("pictures")
DESKTOP = {"viewport": {"width": 1240, "height": 740}}
PHONE = {"viewport": {"width": 370, "height": 740}, "has_touch": True, "is_mobile": True}


def shot(page: Page) -> Image.Image:
    """Return what a page shows."""
    return Image.open(io.BytesIO(page.screenshot()))


def play(browser: Browser, address: str) -> None:
    """Two people in one battle."""
    desktop, phone = browser.new_page(**DESKTOP), browser.new_page(**PHONE)
    desktop.set_viewport_size({"width": 980, "height": 740})
    request = {"scenario": "Flags", "map": "islands-1", "cpus": {"all": "veteran"}, "seed": 2}
    battle = desktop.request.post(f"{address}api/battles", data=request).json()["id"]
    for page in (desktop, phone):
        page.goto(f"{address}battle/?id={battle}")
    desktop.click("#start")
    desktop.wait_for_timeout(11_000)
    for page, seat in ((desktop, "red_0"), (phone, "blue_0")):
        page.locator(f"#{seat} button").dispatch_event("click")
        page.wait_for_selector("#yours")
    both = Image.new("RGB", (980 + 16 + 370, 740), "white")
    both.paste(shot(desktop))
    both.paste(shot(phone), (980 + 16, 0))
    both.save(PICTURES / "play.png", optimize=True)


def constructor(browser: Browser, address: str) -> None:
    """A built-in map, with where tanks were destroyed on it."""
    page = browser.new_page(**DESKTOP)
    page.goto(f"{address}constructor/")
    page.select_option("#open", "islands-2")
    page.get_by_text("built in", exact=True).wait_for()
    page.click("#balance")
    page.get_by_label("Deaths").check()
    page.evaluate("scrollTo(0, 0)")
    shot(page).save(PICTURES / "constructor.png", optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "tankarena", "serve", "--port", "0", "--maps", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().split()[1]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                play(browser, address)
                constructor(browser, address)
            finally:
                server.terminate()
