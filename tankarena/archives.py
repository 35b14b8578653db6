"""Reads NumPy's .npz archives from anyone: within a limit, and without unpickling."""

import contextlib
import math
import sys
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from numpy.lib import format as npy
from numpy.typing import NDArray

# What NumPy writes. zipfile unpacks the other kinds with no regard for the size that they state.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Archive:
    """Arrays of numbers or text, by name. Whatever is wrong with the file, it's a ValueError."""

    def __init__(self, file: IO[bytes], most_bytes: int) -> None:
        with _as_value_error("It is not a zip archive"):
            self._zip = zipfile.ZipFile(file)
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > most_bytes:
            raise ValueError(f"It unpacks to more than the limit of {most_bytes >> 20} MiB.")
        if any(member.compress_type not in _METHODS for member in members):
            raise ValueError("It is compressed by another method than deflate.")
        self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]

    def __getitem__(self, name: str) -> NDArray[Any]:
        fault = f"Its array {name} is not one of plain numbers or text"
        with _as_value_error(fault), self._zip.open(f"{name}.npy") as member:
            _check_size(member, self._zip.getinfo(member.name).file_size)
            array = npy.read_array(member, allow_pickle=False)
        if array.dtype.kind not in "biufSU" or not array.itemsize or _has_bad_letters(array):
            raise ValueError(f"{fault}.")
        return array


def _check_size(member: IO[bytes], size: int) -> None:
    """NumPy would allocate whatever the header states."""
    is_first_version = npy.read_magic(member) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(member)
    if not 0 <= math.prod(shape) * dtype.itemsize <= size:
        raise ValueError("It states a size that it does not have.")
    member.seek(0)


def _has_bad_letters(array: NDArray[Any]) -> bool:
    if array.dtype.kind != "U":
        return False
    return bool((array.ravel().view(f"{array.dtype.byteorder}u4") > sys.maxunicode).any())


@contextlib.contextmanager
def _as_value_error(fault: str) -> Iterator[None]:
    """NumPy parses a header as Python source, which can warn, or fail in almost any way."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise ValueError(f"{fault}: {error}") from None
