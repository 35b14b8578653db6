"""Reads NumPy's .npz archives from anyone: within a limit, and without unpickling."""

import contextlib
import math
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# zipfile and NumPy have no one error for a damaged file.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, OverflowError,
    TypeError,
)  # fmt: skip
# What NumPy writes. zipfile unpacks the other kinds with no regard for the size that they state.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

# NumPy reads a member's header as Python source, which can warn, or fail in almost any way.
_LENGTH_BYTES = {b"\x93NUMPY\1\0": 2, b"\x93NUMPY\2\0": 4, b"\x93NUMPY\3\0": 4}  # by version
_MAX_HEADER_BYTES = 10_000
_DTYPE = re.compile(r"'descr':'([<>|=]?[biufSU][1-9][0-9]{0,5})'")
_ORDER = re.compile(r"'fortran_order':(True|False)")
_SHAPE = re.compile(r"'shape':\(((?:[0-9]{1,9},){0,8}[0-9]{0,9})\)")


class Archive:
    """Arrays of numbers or text, by name. Whatever is wrong with the file, it's a ValueError."""

    def __init__(self, file: IO[bytes], most_bytes: int) -> None:
        with _as_value_error():
            self._zip = zipfile.ZipFile(file)
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > most_bytes:
            raise ValueError(f"It unpacks to more than the limit of {most_bytes >> 20} MiB.")
        if any(member.compress_type not in _METHODS for member in members):
            raise ValueError("It is compressed by another method than deflate.")
        self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]

    def __getitem__(self, name: str) -> NDArray[Any]:
        """Return a read-only array."""
        with _as_value_error(), self._zip.open(f"{name}.npy") as member:
            dtype, shape, is_fortran = _read_header(name, member)
            size = self._zip.getinfo(member.name).file_size - member.tell()
            if math.prod(shape) * dtype.itemsize != size:
                raise ValueError(f"Its array {name} is not of the size that it states.")
            array = np.frombuffer(member.read(size), dtype)
        if dtype.kind == "U" and (array.view(f"{dtype.byteorder}u4") > sys.maxunicode).any():
            raise ValueError(f"Its array {name} is not Unicode text.")
        return array.reshape(shape, order="F" if is_fortran else "C")


def _read_header(name: str, member: IO[bytes]) -> tuple[np.dtype[Any], list[int], bool]:
    length = int.from_bytes(member.read(_LENGTH_BYTES.get(member.read(8), 0)), "little")
    header = member.read(length if length <= _MAX_HEADER_BYTES else 0).decode("latin-1")
    tidied = "".join(header.replace('"', "'").split())
    dtype, order, shape = (pattern.search(tidied) for pattern in (_DTYPE, _ORDER, _SHAPE))
    if not (dtype and order and shape):
        raise ValueError(f"Its array {name} is not one of plain numbers or text.")
    sides = [int(side) for side in shape[1].split(",") if side]
    return np.dtype(dtype[1]), sides, order[1] == "True"


@contextlib.contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ValueError(str(error) or "It is cut short.") from None
