import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tankarena import BatchEnv
from tankarena.jit import typed
from tankarena.maps import builtin_names, find_maps
from tankarena.maps.terrain import BRICK, KINDS, WATER
from tankarena.render import Renderer
from tankarena.render.scenery import scenery_for
from tankarena.sim.constants import KILLS
from tankarena.sim.opening import prepare_opening
from tankarena.sim.rules import Rules
from tankarena.sim.state import Battle
from tankarena.sim.terrain import lay_terrain
from tests.render.staging import DUEL, all_differ, change, draw, stage


@pytest.mark.slow
def test_the_edges_pass_with_bounds_checks(tmp_path):
    chosen = "at_the_edges or fallen or size or hull"
    command = [sys.executable, "-m", "pytest", Path(__file__).parent, "-k", chosen]
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_a_picture_is_fresh_and_depends_only_on_the_record():
    maps = find_maps(builtin_names())
    batch = Battle.zeros(len(maps))
    for battle, field in zip(typed(batch, Battle), maps, strict=True):
        prepare_opening(battle, DUEL, Rules(), KILLS)
        lay_terrain(battle.terrain, field.terrain)
    record, renderer = batch.tobytes(), Renderer(DUEL, [False, True], 256, hud=False)
    pictures = [renderer.draw(batch[slot : slot + 1]) for slot in range(len(maps))]
    kept = copy.deepcopy(pictures)
    assert all_differ(pictures)
    for slot in reversed(range(len(maps))):
        pictures[slot][:] = 0
        assert np.array_equal(renderer.draw(batch[slot : slot + 1]), kept[slot])
    assert batch.tobytes() == record


def test_a_copied_renderer_draws_the_same():
    array, renderer = stage()[0], Renderer(DUEL, [True, False])
    for twin in (copy.deepcopy(renderer), pickle.loads(pickle.dumps(renderer))):
        assert np.array_equal(twin.draw(array), renderer.draw(array))


@pytest.mark.parametrize("size", [64, 101, 256, 300, 512, 2048])
@pytest.mark.parametrize("hud", [False, True])
def test_sizes(size, hud):
    array, renderer = stage()[0], Renderer(DUEL, [False, False], size, hud)
    picture = renderer.draw(array)
    assert (picture.shape, picture.dtype) == (renderer.shape, np.uint8)
    assert (len(picture) > size) == hud
    assert np.array_equal(picture[-size:], draw(array, size=size))


def test_whole_multiples_of_the_size_repeat_pixels():
    array = stage(BRICK)[0]
    expected = draw(array, hud=True).repeat(3, axis=0).repeat(3, axis=1)
    assert np.array_equal(draw(array, size=768, hud=True), expected)


@pytest.mark.parametrize("size", [64, 84, 300])
def test_no_size_drops_a_shell(size):
    array, battle = stage()
    empty = draw(array, size=size).astype(int)
    for place in range(20, 28):
        change(battle.shells[0], live=True, x=place, y=place)
        assert (draw(array, size=size) - empty).max() > 25  # at 64 it is a single pixel


@pytest.mark.parametrize("size", [63, 2049, 256.0, True, "512"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(ValueError, match="render_size must be a whole number from 64 to 2,048"):
        Renderer(DUEL, [False, False], size)


def test_wrong_flags_and_records_are_refused():
    with pytest.raises(ValueError, match="a flag for each of 2 seats"):
        Renderer(DUEL, [True])
    for array in (Battle.zeros(2), np.zeros(1)):
        with pytest.raises(ValueError, match="one Battle record"):
            draw(array)


def test_importing_loads_no_codec_and_prepares_nothing():
    script = (
        "import sys, tankarena.render as r;"
        "print({'av', 'PIL'} & set(sys.modules), r.canvas.packed_sprites.cache_info().currsize,"
        " getattr(r.field.draw_field, 'signatures', []))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "set() 0 []", run.stderr


def test_few_maps_are_kept_and_one_that_was_dropped_is_painted_the_same():
    array = stage(WATER)[0]
    before, kept = draw(array), scenery_for.cache_info().maxsize
    for grid in np.random.default_rng(0).integers(len(KINDS), size=(kept, 32, 32), dtype=np.uint8):
        scenery = scenery_for(grid.tobytes())
    assert kept * scenery.nbytes < 100e6
    misses = scenery_for.cache_info().misses
    assert np.array_equal(draw(array), before)
    assert scenery_for.cache_info().misses == misses + 1


@pytest.mark.parametrize("scenario", ["Targets", "Siege", "Flags", "Arcade"])
@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_a_scenario_is_drawn_from_its_start_to_its_end(scenario, mode):
    env = BatchEnv(scenario, maps="defense-1", rules={"duration": 1}, render_mode=mode)
    env.reset(seed=0)
    frames = [env.render()[0]]
    for _ in range(15):
        env.step(np.ones(env.action_space.shape, int))
    frames.append(env.render()[0])
    assert env.describe()["over"]
    assert all_differ([np.asarray(frame) for frame in frames])
