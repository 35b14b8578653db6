"""What the pages need in order to draw and to offer choices."""

from typing import Any

from fastapi import APIRouter, Response

from tankarena.agents import BOTS
from tankarena.art.landscape import SHADOW, WATER_FRAMES
from tankarena.art.palette import LIVERIES
from tankarena.checks import Model
from tankarena.envs.scenarios import SCENARIOS, Scenario
from tankarena.envs.seats import DEFAULT_BOT
from tankarena.maps import STYLES
from tankarena.maps.schema import MAX_BONUS_POINTS, MAX_FLAGS, MAX_SPAWNS, MapFile
from tankarena.maps.symmetry import SYMMETRIES
from tankarena.maps.terrain import FIELD, GLYPHS, KINDS, STOPS_SHELLS, to_grid
from tankarena.render.ground import TICKS_PER_WAVE
from tankarena.render.sprites import SHEETS
from tankarena.sim.constants import (
    ARCADE,
    FLAGS,
    KILLS,
    LONGEST_FLIGHT,
    SIEGE,
    TARGETS,
    TICKS_PER_SECOND,
)
from tankarena.web.artwork import landscape_png, sprite_atlas
from tankarena.web.balance import has_two_sides
from tankarena.web.lobby import usual_opponent
from tankarena.web.routes.common import Png, TheSite

router = APIRouter(prefix="/api", tags=["client"])

_GOALS = {
    KILLS: "Score the most",
    SIEGE: "Destroy their base",
    FLAGS: "Bring flags home",
    TARGETS: "Clear the targets",
    ARCADE: "Hold your base",
}


class Ground(Model):
    """A state's `landscape`."""

    terrain: list[str]


@router.get("/catalog")
def catalog(site: TheSite) -> dict[str, Any]:
    """Return the scenarios, agents and kinds of terrain, and where each sprite is."""
    return {
        "scenarios": {name: _about(scenario) for name, scenario in SCENARIOS.items()},
        "agents": list(site.lobby.agents),
        "bots": BOTS,
        "default_bot": DEFAULT_BOT,
        "styles": STYLES,
        "terrain": dict(zip(KINDS, GLYPHS, strict=True)),
        "symmetries": SYMMETRIES,
        "most_points": {"spawns": MAX_SPAWNS, "flags": MAX_FLAGS, "bonuses": MAX_BONUS_POINTS},
        "liveries": [livery._asdict() for livery in LIVERIES],
        "ticks_per_second": TICKS_PER_SECOND,
        "token": site.access.token,  # for invitations: whoever can ask has it already
        "art": {
            "field": FIELD,
            "solid": [GLYPHS[kind] for kind in STOPS_SHELLS],
            "shadow": SHADOW,
            "water_frames": WATER_FRAMES,
            "ticks_per_wave": TICKS_PER_WAVE,
            "longest_glide": LONGEST_FLIGHT,
            "sheets": SHEETS,
            "frames": sprite_atlas().frames,
        },
    }


@router.get("/sprites", response_class=Png)
def sprites() -> Response:
    """Return every sprite, as one image."""
    return Png(sprite_atlas().png)


@router.post("/landscape", response_class=Png)
def landscape(ground: Ground) -> Response:
    """Paint terrain, as a stack: each frame of water, the rubble, and what bush hides."""
    return Png(landscape_png(to_grid(MapFile.parse({**dict(ground), "spawns": {}}).terrain)))


def _about(scenario: Scenario) -> dict[str, Any]:
    is_survival = scenario.objective == KILLS and scenario.rules.lives is not None
    return {
        "goal": "Be the last alive" if is_survival else _GOALS[scenario.objective],
        "team_sizes": scenario.lineup.team_sizes,
        "teams": scenario.lineup.team_names,
        "two_sides": has_two_sides(scenario),
        "duration": scenario.rules.duration,
        "opponent": usual_opponent(scenario),
    }
