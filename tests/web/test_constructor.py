"""The constructor, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

import tankarena
from tankarena.maps.terrain import BRICK, GROUND, STEEL, WATER
from tests.web.helpers import plain


@pytest.fixture
def page(visit):
    page = visit("/constructor/")
    expect(page.locator("#fits li")).to_have_count(8)
    return page


def drag(page, *squares, button="left"):
    """Go through the middles of squares."""
    box = page.locator("#board").bounding_box()
    for number, (x, y) in enumerate(squares):
        page.mouse.move(
            *(
                box[axis] + (at + 0.5) * box["width"] / 16
                for axis, at in zip("xy", (x, y), strict=True)
            )
        )
        if number == 0:
            page.mouse.down(button=button)
    page.mouse.up(button=button)


def use(page, tool):
    page.get_by_label(tool, exact=True).check()


def save(page, name):
    page.fill("#name", name)
    page.click("#save")
    expect(page.locator("#saved")).to_have_text("saved")


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return tankarena.Map.load(download.value.path())


def test_draw_save_and_reload_a_map_and_play_it_in_an_env(page, visit, folder):
    drag(page, (1, 3), (6, 3))
    use(page, "water")
    use(page, "Half")
    drag(page, (3.25, 6.25))
    use(page, "Square")
    use(page, "red base")
    drag(page, (4, 14))
    use(page, "flag")
    drag(page, (0, 7))
    save(page, "drawn")

    field = tankarena.Map.load(folder / "drawn.json")
    expected = tankarena.MapBuilder().terrain.copy()
    expected[6:8, 2:14] = expected[24:26, 18:30] = BRICK
    expected[13, 7] = expected[18, 24] = WATER
    assert (field.terrain == expected).all()
    assert (field.bases.red, field.bases.blue, set(field.flags)) == (
        (4, 14),
        (11, 1),
        {(0, 7), (15, 8)},
    )

    page.reload()
    expect(page.locator("#name")).to_have_value("drawn")
    other = visit("/constructor/")
    other.select_option("#open", "drawn")
    expect(other.locator("#saved")).to_have_text("saved")
    assert downloaded(other) == field

    env = tankarena.parallel_env("Flags", maps=folder / "drawn.json")
    env.reset(seed=0)
    env.step(dict.fromkeys(env.agents, 1))
    assert (env.describe()["map"], env.describe()["pieces"][3][1]) == ("drawn", 16)


def test_problems_come_and_go_as_you_draw_and_undo(page, folder):
    page.select_option("#mirror", "none")
    use(page, "steel")
    drag(page, (2, 15))
    expect(page.locator("#problems .fault")).to_have_text(["spawns.red[0]: [2, 15] lies on steel."])
    page.mouse.move(0, 0)
    pixel = """() => {
        const [x, y] = [2.2, 15.2].map((squares) => (squares * board.width) / 16);
        return [...board.getContext("2d").getImageData(x, y, 1, 1).data];
    }"""
    red, green, _, _ = page.evaluate(pixel)
    assert red > 2 * green
    page.fill("#name", "broken")
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("lies on steel")
    assert not folder.exists()

    page.keyboard.press("Control+z")  # the name
    page.keyboard.press("Control+z")
    expect(page.locator("#problems .fault")).to_have_count(0)
    page.click("#redo")
    expect(page.locator("#problems .fault")).to_have_count(1)
    drag(page, (2, 15), button="right")
    field = downloaded(page)
    assert (len(field.spawns.red), field.terrain.max()) == (3, GROUND)


def test_a_stale_page_cannot_overwrite_and_keeps_its_work(page, api, folder):
    save(page, "shared")
    drag(page, (5, 5))
    save(page, "shared")
    page.click("#undo")  # the history now belongs to the version that was saved
    save(page, "shared")
    tankarena.Map.builtin("open-1").save(folder / "shared.json")
    use(page, "steel")
    drag(page, (5, 5))
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("has changed since you opened it")
    save(page, "shared 2")
    assert tankarena.Map.load(folder / "shared.json") == tankarena.Map.builtin("open-1")
    assert tankarena.Map.load(folder / "shared 2.json").terrain[10, 10] == STEEL

    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete")
    expect(page.locator("#saved")).to_have_text("not saved")
    assert not (folder / "shared 2.json").exists()


def test_steps_from_before_the_first_save_can_be_saved_over_it(page, folder):
    drag(page, (5, 5))
    save(page, "first")
    for _ in ("the name", "the brick"):
        page.click("#undo")
    save(page, "first")
    assert tankarena.Map.load(folder / "first.json").terrain.max() == GROUND


def test_a_map_that_is_opened_during_a_save_is_not_taken_for_that_file(page, api):
    held = []
    page.route("**/api/maps", lambda route: held.append(route), times=1)
    page.fill("#name", "slow")
    page.click("#save")
    expect(page.locator("#save")).to_be_disabled()
    page.click("#new")
    held[0].continue_()
    expect(page.locator("#save")).to_be_enabled()
    expect(page.locator("#delete")).to_be_disabled()
    page.click("#undo")
    expect(page.locator("#saved")).to_have_text("saved")


def test_a_map_whose_file_is_gone_can_be_saved_anew(page, folder):
    save(page, "gone")
    (folder / "gone.json").unlink()
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("Save again")
    save(page, "gone")
    assert (folder / "gone.json").exists()
    drag(page, (5, 5))
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete")
    expect(page.locator("#delete")).to_be_disabled()
    page.click("#undo")
    expect(page.locator("#saved")).to_have_text("not saved")


def test_import_and_generate(page, tmp_path):
    tankarena.Map.builtin("islands-2").save(tmp_path / "theirs.json")
    page.set_input_files("#file", tmp_path / "theirs.json")
    expect(page.locator("#name")).to_have_value("islands-2")
    assert downloaded(page) == tankarena.Map.builtin("islands-2")
    (tmp_path / "junk.json").write_text("{")
    page.set_input_files("#file", tmp_path / "junk.json")
    expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
    page.select_option("#generate", "defense")
    expect(page.locator("#name")).not_to_have_value("islands-2")
    assert (downloaded(page),) == tankarena.find_maps(page.input_value("#name"))


def test_one_button_tests_balance_and_another_plays(page):
    page.select_option("#scenario", "Duel")
    page.mouse.move(0, 0)
    before = page.evaluate("board.toDataURL()")
    page.click("#balance")
    expect(page.locator("#summary")).to_contain_text("300 Duel matches")
    assert page.evaluate("board.toDataURL()") != before
    drag(page, (5, 5))
    expect(page.locator("#outcome")).to_be_hidden()
    page.click("#play")
    expect(page.locator("#red_0")).to_contain_text("Player")


def test_names_stay_text(visit, api, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    (tmp_path / "odd.json").write_text(json.dumps(plain(markup)))
    page = visit("/constructor/")
    expect(page.locator("#fits li")).to_have_count(8)
    page.set_input_files("#file", tmp_path / "odd.json")
    expect(page.locator("#name")).to_have_value(markup)
    page.click("#play")
    expect(page.locator("#title")).to_have_text(f"Teams on {markup}")
    page.fill("#name", "<b>bold</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#red_0")).to_contain_text("<b>bold</b>")
    expect(visit("/").locator("#battles")).to_contain_text(markup)
