"""The `observation` option."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, StrictBool, model_validator

from tankarena.checks import Model, choose
from tankarena.maps.terrain import FIELD, HALF_SQUARE

ObservationChoice: TypeAlias = str | Mapping[str, Any]

MAX_SIZE = FIELD
_WIDEST_TILE = {"grid": HALF_SQUARE, "pixels": 6.4}  # cells; a tank needs 3 pixels to show a gun
_USUAL: dict[str, dict[str, Any]] = {
    "features": {},
    "grid": {"size": 32, "centred": True},
    "pixels": {"size": 64},
}


class Observation(Model):
    """A kind of observation and, for a picture, what it takes in."""

    kind: Literal["features", "grid", "pixels"]
    size: Annotated[int, Field(ge=16, le=MAX_SIZE)] = 0
    """Tiles or pixels on a side."""
    centred: StrictBool = False
    """On the viewer, or else the picture is of the whole field."""
    span: Annotated[int, Field(ge=32, le=2 * FIELD)] = FIELD
    """Cells on a side."""

    @classmethod
    def of(cls, choice: object) -> Self:
        """Check a kind's name, or a dict with a "kind"."""
        given = dict(choice) if isinstance(choice, Mapping) else {"kind": choice}
        if "kind" not in given:
            raise ValueError(f'observation: A dict needs a "kind", and {given!r:.60} has none.')
        usual = choose("observation", given["kind"], _USUAL)
        try:
            return cls.parse(usual | given)
        except ValueError as error:
            raise ValueError(f"observation: {error}") from None

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        if self.kind == "features":
            if self.model_fields_set != {"kind"}:
                raise ValueError("size, centred and span are for grid and pixels, not features.")
        elif self.span != FIELD and not self.centred:
            raise ValueError(f"The whole field spans {FIELD} cells. For another span, set centred.")
        elif not self.size <= self.span <= self.size * (widest := _WIDEST_TILE[self.kind]):
            raise ValueError(
                f"A tile covers 1 to {widest} cells, but a span of {self.span} and a size of "
                f"{self.size} make that {self.span / self.size:.3g}."
            )
        return self
