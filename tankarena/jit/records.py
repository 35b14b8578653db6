"""Records and tables: annotated classes that describe raw memory to NumPy, numba and mypy."""

import collections
import functools
import math
import typing
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tankarena.jit.lanes import Ints, Mask

CACHE_LINE = 64  # bytes

R_co = TypeVar("R_co", bound="Record", covariant=True)
N = TypeVar("N", int, Ints)  # a table's number: in one row, or in all
B = TypeVar("B", bool, Mask)  # a table's flag

_SCALARS = {int: np.int32, float: np.float64, bool: np.bool_}


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Make an array that starts on a cache line, so that no whole vector straddles two."""
    memory = np.zeros(math.prod(shape) * dtype.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, offset=-memory.ctypes.data % CACHE_LINE)


def raw(records: NDArray[Any]) -> NDArray[np.void]:
    """View records as blobs, which NumPy copies whole instead of field by field."""
    return records.view(f"V{records.itemsize}")


def copied(records: NDArray[Any]) -> NDArray[Any]:
    """Copy an array of records, quickly and aligned."""
    copy = aligned_zeros(records.shape, records.dtype)
    raw(copy)[...] = raw(records)
    return copy


class RecordClass(type):
    """The type of record classes, by which numba recognizes them."""


class Record(metaclass=RecordClass):
    """Subclass this to declare a record. Kernels then write `battle.tick += 1`, and mypy checks it.

    A field is an `int` (32 bits), a `float`, a `bool`, a NumPy scalar, another record, or
    `Annotated[NDArray[...] or Records[...], *shape]`. In Python an instance is a view of one item
    of an array from `zeros`.
    """

    dtype: ClassVar[np.dtype[Any]]
    alignment: ClassVar[int]
    nested: ClassVar[dict[str, type["Record"]]]  # the fields that hold records

    def __init__(self, data: NDArray[Any]) -> None:
        self._data = data

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        fields: list[tuple[str, np.dtype[Any]]] = []
        cls.nested, cls.alignment = {}, 1

        def pad_to(boundary: int) -> None:
            # Padding is a field like any other, so copies and checksums never meet stray bytes.
            size = sum(field.itemsize for _, field in fields)
            if gap := -size % boundary:
                fields.append((f"_padding_{size}", np.dtype((np.uint8, gap))))

        for name, annotation in cls.annotations().items():
            field, alignment = cls._declare(name, annotation)
            cls.alignment = max(cls.alignment, alignment)
            pad_to(alignment)
            fields.append((name, field))
        pad_to(cls.alignment)
        cls.dtype = np.dtype(fields)

    @classmethod
    @functools.cache
    def annotations(cls) -> dict[str, Any]:
        """Return the declared fields, in order. The dict is shared: leave it be."""
        hints = typing.get_type_hints(cls, include_extras=True)
        return {
            name: hint for name, hint in hints.items() if typing.get_origin(hint) is not ClassVar
        }

    @classmethod
    def zeros(cls, *shape: int) -> NDArray[Any]:
        """Make an array of blank records."""
        return aligned_zeros(shape, cls.dtype)

    @classmethod
    def offset_of(cls, field: str) -> int:
        """Return where a field starts, in bytes."""
        return int(cls.dtype.fields[field][1])  # type: ignore[index]

    @classmethod
    def _declare(cls, name: str, annotation: Any) -> tuple[np.dtype[Any], int]:
        """Install a field's property, and return its dtype and alignment."""
        item, shape = annotation, []
        if typing.get_origin(annotation) is Annotated:
            container, *shape = typing.get_args(annotation)
            item = typing.get_args(container)[-1]
            if typing.get_origin(item) is np.dtype:
                (item,) = typing.get_args(item)
        item = typing.get_origin(item) or item
        is_record = isinstance(item, RecordClass)

        def read(self: Record) -> Any:
            data = self._data[name]
            if is_record:
                return Records(item, data) if shape else item(data)
            return data if shape else item(data)

        def write(self: Record, value: Any) -> None:
            self._data[name] = value

        setattr(cls, name, property(read, write))
        if is_record:
            cls.nested[name] = item
        layout = item if is_record else np.dtype(_SCALARS.get(item, item))
        return np.dtype((item.dtype if is_record else layout, tuple(shape))), layout.alignment


class Records(Generic[R_co]):
    """An array of records."""

    def __init__(self, kind: type[R_co], data: NDArray[Any]) -> None:
        self._kind, self._data = kind, data

    def __getitem__(self, index: int) -> R_co:
        return self._kind(self._data[index, ...])

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[R_co]:
        return (self[index] for index in range(len(self)))


class Table(Record, Generic[N, B]):
    """A fixed number of rows, stored column by column. Each field is an `N` or a `B`.

    `tanks.armor` is the lanes of every tank's armor, and `tanks[i].armor` is one tank's. Reading a
    column gives a copy, so change it as a whole (`tanks.armor -= 1`) or through a row.
    """

    rows: ClassVar[int] = 8
    flags: ClassVar[frozenset[str]] = frozenset()  # the fields that are a `B`

    def __init__(self, data: NDArray[Any], row: int | slice = slice(None)) -> None:
        super().__init__(data)
        self._row = row

    def __getitem__(self, row: int) -> Any:
        return type(self)(self._data, range(self.rows)[row])

    def copied_rows(self, count: int) -> list[Any]:
        """Return the first rows as named tuples, which Python reads quickly. Flags are 0 or 1."""
        columns = np.frombuffer(self._data.tobytes(), np.int32).reshape(-1, self.rows)
        return list(map(self._row_type()._make, columns[:, :count].T.tolist()))

    @classmethod
    @functools.cache
    def _row_type(cls) -> Any:
        return collections.namedtuple("Row", list(cls.annotations()))

    @classmethod
    def _declare(cls, name: str, annotation: Any) -> tuple[np.dtype[Any], int]:
        is_flag = B in (annotation, *typing.get_args(annotation))  # type: ignore[misc]
        item = bool if is_flag else int

        def read(self: Table[Any, Any]) -> Any:
            data = self._data[name][self._row]
            return data.astype(item) if data.ndim else item(data)

        def write(self: Table[Any, Any], value: Any) -> None:
            self._data[name][self._row] = value

        setattr(cls, name, property(read, write))
        if is_flag:
            cls.flags |= {name}
        column = np.dtype((np.int32, cls.rows))
        return column, column.itemsize
