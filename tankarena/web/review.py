"""What is wrong with a map that is being drawn, and which scenarios it fits."""

from typing import Any

from pydantic import BaseModel, Field

from tankarena.envs.scenarios import SCENARIOS, Scenario
from tankarena.maps import Map
from tankarena.maps.schema import MapFile
from tankarena.maps.terrain import to_grid
from tankarena.maps.validation import problems
from tankarena.sim.arenas import misfit


class Fault(BaseModel):
    """One reason why a map cannot be played."""

    message: str
    points: list[tuple[float, float]] = Field(description="Where to look, in squares.")


class Review(BaseModel):
    """The verdict on a well-formed map."""

    valid: bool
    problems: list[Fault]
    id: str | None = Field(description="The hash of its playable content, if it is valid.")
    scenarios: dict[str, str | None] = Field(
        description="If it is valid: for each scenario, what it lacks, or null if it fits."
    )
    map: dict[str, Any] = Field(description="The map in the JSON format, tidied.")
    text: str = Field(description="The same, as a file would hold it.")


def review(file: MapFile) -> Review:
    """Find every problem, and not only the first."""
    found = problems(file, to_grid(file.terrain))
    faults = [Fault(message=message, points=list(points)) for message, points in found]
    field = None if faults else Map(file)
    return Review(
        valid=not faults,
        problems=faults,
        id=field.id if field else None,
        scenarios={name: _lack(field, each) for name, each in SCENARIOS.items()} if field else {},
        map=file.to_dict(),
        text=file.to_text(),
    )


def _lack(field: Map, scenario: Scenario) -> str | None:
    reason = misfit(field, scenario.needs)
    return reason and reason.replace(f"The map {field.name!r}", "It")
