"""Reads NumPy's .npz archives from anyone: within a limit, and without unpickling."""

import contextlib
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# zipfile and NumPy have no one error for a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, MemoryError)


class Archive:
    """Arrays by name. Whatever is wrong with the file, the error is a ValueError."""

    def __init__(self, file: IO[bytes], most_bytes: int) -> None:
        with _as_value_error():
            self._zip = zipfile.ZipFile(file)
        if sum(member.file_size for member in self._zip.infolist()) > most_bytes:
            raise ValueError(f"It unpacks to more than the limit of {most_bytes >> 20} MiB.")
        self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]

    def __getitem__(self, name: str) -> NDArray[Any]:
        with _as_value_error(), self._zip.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)


@contextlib.contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ValueError(str(error)) from None
