"""Records: annotated classes that stand for NumPy structured dtypes."""

import typing
from typing import Annotated, Any, ClassVar, Protocol, TypeVar

import numpy as np

R_co = TypeVar("R_co", covariant=True)

_SCALARS = {int: np.int32, float: np.float64, bool: np.bool_}


class Records(Protocol[R_co]):
    """An array of records, as a kernel sees it."""

    def __getitem__(self, index: int, /) -> R_co: ...

    def __len__(self) -> int: ...


class Record:
    """Subclass this to declare a record; its annotations become `dtype`.

    Instances are the items of `zeros(...)`, so that kernels write `tank.x += 1` and mypy checks
    it. A field is an `int` (32 bits), a `float`, a `bool`, a NumPy scalar, another record, or
    `Annotated[NDArray[...] or Records[...], *shape]`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields: list[tuple[str, np.dtype[Any]]] = []
        size = 0

        def align(boundary: int) -> int:
            # Padding is a field like any other, so copies and checksums never meet stray bytes.
            if gap := -size % boundary:
                fields.append((f"_padding_{size}", np.dtype((np.uint8, gap))))
            return gap

        for name, annotation in typing.get_type_hints(cls, include_extras=True).items():
            if name != "dtype":
                field = _dtype_of(annotation)
                size += align(field.alignment) + field.itemsize
                fields.append((name, field))
        align(max(field.alignment for _, field in fields))
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeros(cls, *shape: int) -> Any:
        """Make an array of blank records."""
        return np.zeros(shape, cls.dtype)

    @classmethod
    def offset_of(cls, field: str) -> int:
        """Return where a field starts, in bytes."""
        return int((cls.dtype.fields or {})[field][1])


def _dtype_of(annotation: Any) -> np.dtype[Any]:
    if typing.get_origin(annotation) is Annotated:
        item, *shape = typing.get_args(annotation)
        while arguments := typing.get_args(item):
            item = arguments[-1]
        return np.dtype((_dtype_of(item), tuple(shape)))
    if issubclass(annotation, Record):
        return annotation.dtype
    return np.dtype(_SCALARS.get(annotation, annotation))
