import pickle
import sys
import time

import gymnasium as gym
import pygame
import pytest

import tankarena


def on_screen():
    return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)


def test_each_step_shows_in_a_window_in_real_time():
    shown, drawn = (gym.make("tankarena/Duel-v0", render_mode=m) for m in ("human", "rgb_array"))
    for env in (drawn, shown):
        env.reset(seed=0)
        began = time.monotonic()
        for _ in range(5):
            env.step(1)
    assert time.monotonic() - began > 4.5 / 15
    assert (on_screen() == drawn.render()).all()
    assert shown.render() is None
    assert pickle.loads(pickle.dumps(shown.unwrapped)).describe() == shown.unwrapped.describe()
    shown.close()
    assert pygame.display.get_surface() is None


def test_the_env_plays_on_when_its_window_is_closed():
    env = tankarena.parallel_env("Duel", render_mode="human", render_view="red_0")
    env.reset(seed=0)
    assert on_screen().any()
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    for _ in range(3):
        env.step(dict.fromkeys(env.agents, 0))
    assert (pygame.display.get_surface(), env.describe()["tick"]) == (None, 3)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[window\]"'):
        tankarena.env("Duel", render_mode="human")
