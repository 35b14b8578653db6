"""The bots' names, and how one is chosen."""

from dataclasses import dataclass
from typing import Self

from tankarena.checks import choose, number

VERSION = 1  # rises when, after a release, any bot plays differently

BOTS = ("idle", "random", "wanderer", "sentry", "ambusher", "hunter", "veteran")
IDLE, RANDOM, WANDERER, SENTRY, AMBUSHER, HUNTER, VETERAN = range(len(BOTS))


@dataclass(frozen=True)
class Bot:
    """A scripted agent, at a skill from 0 to 1. As text it is "hunter", or "hunter@0.5"."""

    name: str
    skill: float = 1.0

    def __post_init__(self) -> None:
        choose("bot", self.name, dict.fromkeys(BOTS))
        number("A bot's skill", self.skill, 0, 1)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read what `str` gives."""
        name, at, skill = text.partition("@")
        try:
            level = float(skill) if at else 1.0
        except ValueError:
            raise ValueError(f'A skill is written as in "hunter@0.5", not {text!r:.60}.') from None
        return cls(name, level)

    def __str__(self) -> str:
        return self.name if self.skill == 1 else f"{self.name}@{self.skill:g}"
