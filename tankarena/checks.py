"""Checks on what users pass in, with messages that name the cause."""

import difflib
import importlib
import numbers
import textwrap
from collections.abc import Collection, Mapping
from typing import Any, Self, TypeVar

import pydantic

T = TypeVar("T")

MAX_SEED = 2**64 - 1

# Where pydantic speaks of Python's types, or ours.
_PLAIN_WORDS = {
    "model_type": "Input should have named keys",
    "tuple_type": "Input should be a list",
}


def unknown(what: str, name: object, choices: Collection[str]) -> str:
    """Word the message for a name that is not one of `choices`."""
    close = difflib.get_close_matches(str(name)[:100], choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    listed = textwrap.shorten(", ".join(choices), 400, placeholder=" and more")
    return f"Unknown {what} {name!r:.100}.{hint} Choose from: {listed}."


def check_keywords(given: Collection[str], known: Collection[str]) -> None:
    """Refuse an unknown option. TorchRL probes for options, and looks for Python's own words."""
    for name in given:
        if name not in known:
            words = unknown("option", name, known).removeprefix("Unknown option")
            raise TypeError(f"Got an unexpected keyword argument{words}")


def choose(what: str, name: object, choices: Mapping[str, T]) -> T:
    """Look a name up, or raise a ValueError that lists the choices."""
    if not isinstance(name, str) or name not in choices:
        raise ValueError(unknown(what, name, choices))
    return choices[name]


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int, provided that it is an integer from `low` to `high`."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        whole = int(value)
        if low <= whole <= high:
            return whole
    raise ValueError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")


def number(what: str, value: Any, low: float, high: float) -> float:
    """Return `value` as a float, provided that it is a number from `low` to `high`."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and low <= value <= high:
        return float(value)
    raise ValueError(f"{what} must be a number from {low:g} to {high:g}, not {value!r:.60}.")


def flag(what: str, value: object) -> bool:
    """Return `value`, provided that it is True or False."""
    if isinstance(value, bool):
        return value
    raise ValueError(f"{what} must be True or False, not {value!r:.60}.")


def import_extra(module: str, extra: str, user: str) -> Any:
    """Import a module that needs an extra, or say how to install that."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'{user} needs {error.name}. In a clone of tankarena, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None


class Model(pydantic.BaseModel):
    """Immutable, validated data that refuses unknown keys."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key in data:
                choose("key", key, cls.model_fields)
        return data

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate `data`, or raise a ValueError that gives the first fault and its place."""
        try:
            return cls.model_validate(data)
        except pydantic.ValidationError as error:
            raise ValueError(worded(error.errors()[0])) from None


def worded(fault: Mapping[str, Any]) -> str:
    """Give the place and the cause of one of pydantic's errors."""
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "too_long":
        cause = f"There may be at most {fault['ctx']['max_length']} of these."
    elif fault["type"] == "missing":
        cause = "This is required."
    else:
        rule = _PLAIN_WORDS.get(fault["type"], fault["msg"])
        cause = f"{rule}, not {fault['input']!r:.60}."
    return f"{place[1:]}: {cause}" if place else cause
