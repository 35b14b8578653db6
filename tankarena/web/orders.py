"""What a viewer may send over the WebSocket."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, ValidationError

from tankarena.checks import Model, worded


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("A name has only printable characters.")
    return name


class Sit(Model):
    """Take a seat, and leave any other. With no seat named, take the first that is free."""

    type: Literal["sit"]
    seat: str | None = None
    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=24),
        AfterValidator(_printable),
    ] = "Player"


class Steer(Model):
    """Do this until told otherwise."""

    type: Literal["steer"]
    move: Literal["stay", "up", "right", "down", "left"] = "stay"
    trigger: Literal["hold", "fire", "use"] = "hold"


class Signal(Model):
    """Start the battle, or give one's seat back to the CPU."""

    type: Literal["start", "leave"]


Order = Sit | Steer | Signal
_ORDERS: TypeAdapter[Order] = TypeAdapter(Annotated[Order, Field(discriminator="type")])


def read_order(message: str | bytes) -> Order:
    """Parse a message, or raise a ValueError."""
    try:
        return _ORDERS.validate_json(message)
    except ValidationError as error:
        raise ValueError(worded(error.errors()[0])) from None
