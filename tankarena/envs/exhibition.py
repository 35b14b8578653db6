"""`play`: one battle between agents."""

from typing import Any, Unpack

from tankarena.envs.drivers import Driver
from tankarena.envs.episodes import Episodes
from tankarena.envs.options import Options, set_up
from tankarena.envs.recording import Recording
from tankarena.envs.scenarios import ScenarioChoice, find_scenario
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.replay import Replay


def play(
    scenario: ScenarioChoice,
    red: Driver = DEFAULT_BOT,
    blue: Driver | None = None,
    *,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Replay:
    """Play one battle to its end, and return its replay.

    Args:
        scenario: A name, an env id or a `Scenario`.
        red: Drives the first team.
        blue: Drives all other teams. By default the scenario's own opponent, or else "hunter".
        seed: Settles the battle.
        **options: As for an env. `seats` can name other agents for some teams and seats.
    """
    if options.keys() & {"opponent", "teammate"}:
        raise TypeError("play() takes red, blue and seats, not opponent or teammate.")
    game = find_scenario(scenario).changed(options.get("team_sizes"), None)
    usual: Any = DEFAULT_BOT if game.opponent is None else game.opponent
    sides = {game.lineup.team_names[0]: red, "all": usual if blue is None else blue}
    setup = set_up(game, {**options, "seats": {**sides, **(options.get("seats") or {})}})
    if setup.agents:
        raise ValueError(f"play() needs an agent in every seat, and {setup.agents[0]} has none.")
    episodes = Episodes(setup.hurried(), 1)
    with Recording(episodes, None, None, None, None) as recording:
        episodes.reset([seed], None)
        while not episodes.endings.item():
            episodes.play_on()
    return recording.replays[0]
