"""The numbers that users may change: tank classes and match rules."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
)

from tankarena.checks import Model, choose
from tankarena.sim.constants import MAX_WAVE

VERSION = 0  # rises when, after a release, the same actions can give another battle
MAX_LIVES = 99


class TankClass(Model):
    """A tank's numbers. Speeds are percentages of the common tank's."""

    speed: Annotated[int, Field(ge=80, le=130)] = 100
    armor: Annotated[int, Field(ge=80, le=250)] = 100
    damage: Annotated[int, Field(ge=30, le=80)] = 40
    shell_speed: Annotated[int, Field(ge=90, le=120)] = 100
    ricochet: Annotated[int, Field(ge=0, le=30)] = 0
    """The chance, in percent, that a hit on this tank does nothing."""
    luck: Annotated[int, Field(ge=0, le=30)] = 0
    """The chance, in percent, that a shot does double damage."""
    bonus_time: Annotated[float, Field(ge=0, le=5)] = 0
    """Seconds added to each activated bonus."""


TANK_CLASSES = {
    "common": TankClass(),
    "rare": TankClass(
        speed=110, armor=150, damage=50, shell_speed=110, ricochet=10, luck=10, bonus_time=2
    ),
    "legendary": TankClass(
        speed=130, armor=250, damage=80, shell_speed=120, ricochet=30, luck=30, bonus_time=5
    ),
    "basic": TankClass(speed=80, armor=80, damage=30, shell_speed=90),
    "fast": TankClass(speed=130, armor=80, damage=30),
    "power": TankClass(speed=90, armor=80, damage=60, shell_speed=120),
    "armored": TankClass(speed=80, armor=200),
}
_WAVE = (
    "3*basic", "fast", "2*basic", "power", "fast", "basic", "armored",
    "basic", "power", "fast", "armored", "basic", "power", "fast", "armored", "power", "armored",
)  # fmt: skip


def _class_by_name(value: Any) -> Any:
    return choose("tank class", value, TANK_CLASSES) if isinstance(value, str) else value


def _spelled_out(wave: Sequence[str]) -> tuple[str, ...]:
    """Turn ["2*basic", "fast"] into ("basic", "basic", "fast")."""
    names: list[str] = []
    for entry in wave:
        count, _, name = (part.strip() for part in entry.lower().rpartition("*"))
        choose("tank class", name, TANK_CLASSES)
        if not re.fullmatch("[0-9]{0,4}", count):
            raise ValueError(f'An entry is like "basic" or "4*basic", not {entry!r:.60}.')
        names += [name] * int(count or 1)
    if not 1 <= len(names) <= MAX_WAVE:
        raise ValueError(f"A wave has 1 to {MAX_WAVE} tanks, not {len(names)}.")
    return tuple(names)


class Rules(Model):
    """Overrides of a scenario's rules: what is left out keeps the scenario's value.

    Times are in seconds, and are rounded to ticks.
    """

    duration: Annotated[float, Field(ge=0.1, le=86_400)] = 180
    points_to_win: Annotated[int, Field(ge=1, le=10_000)] | None = None
    lives: Annotated[int, Field(ge=1, le=MAX_LIVES)] | None = None
    """For each tank. None is no limit."""
    ranking: Literal["points", "damage"] = "points"
    """What ranks the sides that are still in play at the end."""
    reload: Annotated[float, Field(ge=0, le=10)] = 0.4
    respawn_delay: Annotated[float, Field(ge=0, le=60)] = 3
    spawn_shield: Annotated[float, Field(ge=0, le=60)] = 3
    sight_radius: Annotated[int, Field(ge=32, le=400)] | None = None
    """In cells. Beyond it a tank sees no enemy and no shell. None is no limit."""
    friendly_fire: bool = False
    bonuses: bool = True
    experience: bool = True
    rebirth: bool = True
    base_armor: Annotated[int, Field(ge=1, le=10_000)] = 600
    """In Siege and Arcade."""
    wave: Annotated[tuple[str, ...], Field(max_length=MAX_WAVE), AfterValidator(_spelled_out)] = (
        _spelled_out(_WAVE)
    )
    """The classes of Arcade's attackers, in the order in which they enter."""
    tanks: Mapping[str, Annotated[TankClass, BeforeValidator(_class_by_name)]] = {}
    """A class for everyone, or a class for each of some seats, teams and "all"."""

    @field_validator("tanks", mode="before")
    @classmethod
    def _one_class_is_for_all(cls, tanks: Any) -> Any:
        numbers = isinstance(tanks, Mapping) and any(
            isinstance(v, int | float) for v in tanks.values()
        )
        return {"all": tanks} if numbers or isinstance(tanks, str | TankClass) else tanks

    @model_serializer(mode="wrap")
    def _dump_only_what_is_set(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Reloaded, a dumped default would override the scenario's value."""
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}

    def in_full(self) -> dict[str, Any]:
        """Return every rule as JSON-ready data, so that no later default can change them."""
        return Rules(**dict(self)).model_dump(mode="json")

    def overridden_by(self, overrides: "Rules | Mapping[str, Any]") -> Self:
        """Return these rules with whatever `overrides` sets."""
        try:
            given = Rules.parse(overrides)
        except ValueError as error:
            raise ValueError(f"rules: {error}") from None
        changes = {key: getattr(given, key) for key in given.model_fields_set}
        if "all" not in given.tanks and "tanks" in changes:
            changes["tanks"] = {**self.tanks, **given.tanks}
        return self.model_copy(update=changes)
