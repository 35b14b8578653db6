"""Live play and replays, in a real browser."""

import base64
import io

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

import tankarena
from tests.web.helpers import open_battle, plain

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
ROUNDING = 10  # of 255, where several see-through sprites overlap
FACE_TO_FACE = plain(spawns={"red": [[7, 11]], "blue": [[7, 4]]})


def canvas_of(page):
    """Return what is drawn once tanks have stopped gliding, at one pixel a cell."""
    page.wait_for_timeout(150)
    data = page.evaluate(
        "() => new Promise(done => requestAnimationFrame(() => done(field.toDataURL())))"
    )
    image = np.array(PIL.Image.open(io.BytesIO(base64.b64decode(data.partition(",")[2]))), int)
    return image[:: len(image) // 256, :: len(image) // 256, :3]


def follow(page):
    """Reload, and return a list that fills with the lines that the page is sent."""
    lines = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda line: lines.append(line)))
    page.reload()
    return lines


def take(page, seat):
    page.locator(f"#{seat}").get_by_text("Take").click()
    expect(page.locator(f"#{seat}")).to_contain_text("Leave")


def replay_from(page):
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename.endswith(".replay")
    return tankarena.Replay.load(download.value.path())


def test_two_browsers_join_drive_and_shoot_and_see_the_same_state(api, visit):
    rules = {"points_to_win": 1, "spawn_shield": 0}
    battle = open_battle(api, scenario="Duel", map=FACE_TO_FACE, rules=rules)
    red, blue = visit(f"/battle/?id={battle}"), visit(f"/battle/?id={battle}")
    streams = follow(red), follow(blue)
    take(red, "red_0")
    take(blue, "blue_0")
    red.click("#start")
    for page in (red, blue):
        expect(page.locator("#curtain")).to_be_hidden()
    blue.keyboard.press("ArrowUp")
    blue.wait_for_timeout(200)
    blue.keyboard.press("Space")
    red.keyboard.press("KeyW")
    red.keyboard.down("Space")
    for page in (red, blue):
        expect(page.locator("#headline")).to_have_text("red wins")

    replay = replay_from(blue)
    replay.verify()
    first, last = replay.at(0).describe()["tanks"], replay.at(-1).describe()["tanks"]
    assert [now["y"] < then["y"] for then, now in zip(first, last, strict=True)] == [True, True]
    assert replay.timeline["events.shots"].sum(axis=1).min() >= 1
    keys = "tanks", "shells", "bonuses", "standing", "teams"
    for lines in streams:
        states = list(tankarena.stream.decode(lines))
        assert states[-1]["tick"] == replay.ticks
        for state in states:
            stored = replay.at(state["tick"]).describe()
            assert [state[key] for key in keys] == [stored[key] for key in keys]

    for page, seat in ((red, "red_0"), (blue, "blue_0")):
        differs = (
            abs(canvas_of(page) - replay.at(-1).picture(256, hud=False)).max(axis=2) > ROUNDING
        )
        assert differs.sum() < 60, seat  # the arrow over one's own tank


def test_touch_drives_and_fires_at_once_on_a_phone(api, visit):
    battle = open_battle(
        api, scenario="Duel", map=FACE_TO_FACE, cpus={"all": "idle"}, rules={"duration": 3}
    )
    page = visit(f"/battle/?id={battle}", **PHONE)
    page.tap("#join")
    expect(page.locator("#pad")).to_be_in_viewport(ratio=1)
    expect(page.locator("#field")).to_be_in_viewport(ratio=1)
    page.tap("#start")
    boxes = (
        page.locator(part).bounding_box() for part in ("[data-move=left]", "[data-trigger=fire]")
    )
    fingers = [{"x": box["x"] + 25, "y": box["y"] + 25, "id": n} for n, box in enumerate(boxes)]
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers})
    page.wait_for_timeout(700)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    actions = replay_from(page).actions[:, 0].tolist()
    assert actions.count(tankarena.action("left", "fire")) > 3
    assert actions[-1] == tankarena.action()


def test_from_the_first_page_to_a_battle_its_replay_and_a_rematch(visit):
    page = visit("/")
    page.get_by_label("Blitz").check()
    page.get_by_label("open-2").check()
    page.select_option("#other-cpu", "learned")
    page.fill("#duration", "5")
    page.click("#play")
    expect(page.locator("#title")).to_have_text("Blitz on open-2")
    expect(page.locator("#tank_0")).to_contain_text("Leave")
    expect(page.locator("#tank_2")).to_contain_text("learned")
    page.reload()
    expect(page.locator("#tank_0")).to_contain_text("Leave")
    page.click("#start")
    page.click("#review")
    expect(page.locator("#position")).to_contain_text("/ 75")
    page.go_back()
    page.click("#again")
    expect(page.locator("#headline")).to_have_text("Ready?")


@pytest.mark.parametrize(
    ("scenario", "field"),
    [
        ("Flags", "hide-and-seek-1"),
        ("Siege", "islands-1"),
        ("Arcade", "defense-2"),
        ("Battle", "open-2"),
    ],
)
def test_scrubbing_a_replay_draws_what_the_python_renderer_does(visit, tmp_path, scenario, field):
    replay = tankarena.play(scenario, "veteran", seed=1, maps=field, rules={"duration": 60})
    replay.save(tmp_path / "match.replay")
    page = visit("/replay/")
    page.wait_for_load_state("networkidle")
    page.set_input_files("#file", tmp_path / "match.replay")
    page.get_by_role("button", name="Pause").click()
    for tick in (replay.ticks, 0, replay.ticks // 2, replay.ticks // 3):
        page.fill("#tick", str(tick))
        expect(page.locator("#position")).to_have_text(f"{tick} / {replay.ticks}")
        assert abs(canvas_of(page) - replay.at(tick).picture(256, hud=False)).max() <= ROUNDING
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_have_text(f"{tick + 1} / {replay.ticks}")


@pytest.mark.parametrize("path", ["/", "/constructor/", "/replay/", "/docs/"])
def test_each_page_fits_a_phone(visit, path):
    page = visit(path, **PHONE)
    page.wait_for_load_state("networkidle")
    expect(page.get_by_role("link", name="API", exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_api_page_lists_the_routes(visit):
    expect(visit("/docs").locator("#routes h3").first).to_have_text("GET/api/maps")


def test_a_player_who_reloads_is_never_sent_a_hidden_enemy(api, visit):
    battle = open_battle(api, scenario="Duel", map=FACE_TO_FACE, rules={"sight_radius": 40})
    page = visit(f"/battle/?id={battle}")
    take(page, "red_0")
    lines = follow(page)
    expect(page.locator("#red_0")).to_contain_text("Leave")
    states = tankarena.stream.decode(lines)
    assert {tank["name"] for state in states for tank in state["tanks"]} == {"red_0"}


def test_the_scoreboard_fits_a_phone(api, visit):
    page = visit(f"/battle/?id={open_battle(api, scenario='Arcade', map='defense-1')}", **PHONE)
    expect(page.locator(".standing")).to_have_count(2)
    assert page.locator(".standing").first.evaluate("one => one.scrollWidth <= one.clientWidth")
