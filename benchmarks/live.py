"""Times `tankarena serve` on loopback: many battles at once, and then a browser's frame rate.

It needs the `dev` extra, and Chromium on PATH.
"""

import asyncio
import contextlib
import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time

import httpx
from playwright.async_api import async_playwright
from websockets.asyncio.client import connect

BATTLES = 50
SECONDS = 20
LOADS = {"one watcher": 0, "two players": 2, "six players": 6}  # of each battle
SCREENS = {
    "1366×800": {"viewport": {"width": 1366, "height": 800}},
    "a phone, 3× pixels": {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 3},
}
TICK = re.compile(r'"tick":(\d+)')
COUNT_FRAMES = """async () => {
    let [frames, end] = [0, performance.now() + 5000];
    for (; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
    return frames / 5;
}"""


async def open_battle(api: httpx.AsyncClient, seed: int) -> str:
    """Open a 3 v 3 battle on a map of its own, with a network on one side."""
    request = {"map": f"islands-seed-{seed}", "cpus": {"red": "veteran", "blue": "learned"}}
    return (await api.post("/api/battles", json=request)).raise_for_status().json()["id"]


async def follow(address: str, plays: bool) -> tuple[float, float]:
    """Return the ticks received in a second, and the longest wait for one."""
    async with connect(address, proxy=None) as socket:
        for order in ["sit", "start"] if plays else ["start"]:
            await socket.send(json.dumps({"type": order}))
        times, end = [], time.monotonic() + SECONDS
        while time.monotonic() < end:
            if (tick := TICK.search(await socket.recv())) and int(tick[1]) > 30:  # all have joined
                times.append(time.monotonic())
            if plays and random.random() < 0.3:
                move = random.choice(["up", "right", "down", "left"])
                await socket.send(json.dumps({"type": "steer", "move": move, "trigger": "fire"}))
    waits = [later - earlier for earlier, later in itertools.pairwise(times)]
    return len(waits) / sum(waits), max(waits)


async def time_battles(api: httpx.AsyncClient, label: str, players: int) -> None:
    """Print how the worst served of all clients fared."""
    battles = [await open_battle(api, seed) for seed in range(BATTLES)]
    root = f"ws://{api.base_url.netloc.decode()}/api/battles"
    clients = [f"{root}/{battle}/stream" for battle in battles for _ in range(players or 1)]
    rates, waits = zip(
        *await asyncio.gather(*(follow(c, players > 0) for c in clients)), strict=True
    )
    print(f"{BATTLES} battles, {label} each: {min(rates):.2f} ticks/s or more,", end=" ")
    print(f"and a longest wait of {max(waits) * 1000:.0f} ms")
    for battle in battles:
        await api.delete(f"/api/battles/{battle}")


async def time_browser(api: httpx.AsyncClient) -> None:
    """Print the frame rates of headless Chromium, which draws without a GPU."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for label, screen in SCREENS.items():
            page = await browser.new_page(**screen)
            await page.goto(f"{api.base_url}/battle/?id={await open_battle(api, 0)}")
            await page.click("#start")
            print(f"{label}: {await page.evaluate(COUNT_FRAMES):.0f} frames/s")
            await page.close()


async def main() -> None:
    """Start a server, and time it."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        command = [sys.executable, "-m", "tankarena", "serve", "--port", "0", "--maps", folder]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        address = server.stdout.readline().split()[1].rstrip("/")
        async with httpx.AsyncClient(base_url=address, trust_env=False) as api:
            for label, players in LOADS.items():
                await time_battles(api, label, players)
            await time_browser(api)


if __name__ == "__main__":
    asyncio.run(main())
