"""A trained policy that needs no deep-learning library, and the file that holds one."""

import functools
import hashlib
import itertools
import os
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.agents.inference import packed, sample_actions
from tankarena.files import atomic_path
from tankarena.sim.constants import ACTIONS

FORMAT = 1
SUFFIX = ".npz"
LEARNED = "learned"
MAX_LAYERS = 32
MAX_BYTES = 1 << 27  # of a file, unpacked

_FORMAT_KEY = "tankarena_network"


class Network:
    """Dense layers with ReLU between them, from features to the logits of the 15 actions.

    It reads features by name, so it can play in any scenario that has them. In an env's seat, the
    episode's seed settles which actions it samples.

    Args:
        layers: Each layer's weights, as (outputs, inputs), and its biases.
        features: The names of the first layer's inputs, such as an env's `feature_layout`.
        name: What tables and messages call it.
    """

    def __init__(
        self,
        layers: Iterable[tuple[ArrayLike, ArrayLike]],
        features: Iterable[str],
        name: str = "network",
    ) -> None:
        self.features, self.name = tuple(map(str, features)), name
        self._layers = [(_checked(weights), _checked(biases)) for weights, biases in layers]
        if not 1 <= len(self._layers) <= MAX_LAYERS:
            raise ValueError(f"A network has 1 to {MAX_LAYERS} layers, not {len(self._layers)}.")
        widths = [len(self.features), *(biases.size for _, biases in self._layers[:-1]), ACTIONS]
        for index, (inputs, outputs) in enumerate(itertools.pairwise(widths)):
            shapes = tuple(array.shape for array in self._layers[index])
            if shapes != ((outputs, inputs), (outputs,)):
                raise ValueError(
                    f"Layer {index} must have weights of shape {(outputs, inputs)} and biases of "
                    f"shape {(outputs,)}, not {shapes[0]} and {shapes[1]}."
                )
        self._widths = np.array(widths, np.int64)
        self._parameters = packed(self._layers)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file from `save`. It holds only numbers and names, and no code is run."""
        with Path(path).open("rb") as file:
            try:
                return cls(*_read(zipfile.ZipFile(file)), Path(path).stem)
            except _UNREADABLE as error:
                raise ValueError(f"{path} is not a sound network file: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .npz file, in place of any that is there. float16 layers stay float16."""
        if Path(path).suffix.lower() != SUFFIX:
            raise ValueError(f"A network's file must end in {SUFFIX}, and {path} does not.")
        arrays: dict[str, Any] = {_FORMAT_KEY: FORMAT, "features": self.features}
        for index, (weights, biases) in enumerate(self._layers):
            arrays |= {f"weights_{index}": weights, f"biases_{index}": biases}
        with atomic_path(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @property
    def id(self) -> str:
        """A hash of all that settles how it plays."""
        content = repr((self.features, self._widths.tolist())).encode() + self._parameters.tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def columns_in(self, features: Sequence[str]) -> NDArray[np.int64]:
        """Find the features that it reads among an env's."""
        columns = {name: index for index, name in enumerate(features)}
        if missing := [name for name in self.features if name not in columns]:
            raise ValueError(
                f"The network {self.name!r} reads {len(missing)} features that this scenario "
                f"lacks, such as {missing[0]!r:.60}."
            )
        return np.array([columns[name] for name in self.features], np.int64)

    def act(
        self, rows: NDArray[np.float32], columns: NDArray[np.int64], luck: NDArray[np.float64]
    ) -> NDArray[np.int64]:
        """Sample an action for each row, by its `columns_in` and luck: 0 to 1, or NaN to skip."""
        return sample_actions(self._parameters, self._widths, rows, columns, luck)

    def __call__(
        self, observations: ArrayLike, rng: np.random.Generator | None = None
    ) -> NDArray[np.int64]:
        """Sample an action for each observation. The last axis must hold just its `features`."""
        array, width = np.ascontiguousarray(observations, np.float32), len(self.features)
        if array.shape[-1] != width:
            raise ValueError(f"The network reads {width} features, not {array.shape[-1]}.")
        rows = array.reshape(-1, width).copy()
        luck = np.random.default_rng(rng).random(len(rows))
        return self.act(rows, np.arange(width, dtype=np.int64), luck).reshape(array.shape[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._layers, self.features, self.name)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {' → '.join(map(str, self._widths))}>"


@functools.cache
def learned() -> Network:
    """Return the network that ships with the package."""
    return Network.load(Path(__file__).with_name(LEARNED + SUFFIX))


def _checked(numbers: ArrayLike) -> NDArray[np.floating[Any]]:
    array = np.asarray(numbers)
    if array.dtype.kind not in "fiu" or not (abs(array) <= np.finfo(np.float16).max).all():
        raise ValueError("A network's weights and biases must be numbers within ±65,504.")
    return array.astype(np.float16 if array.dtype == np.float16 else np.float32)


# zipfile and NumPy have no one error for a damaged file.
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, OSError, RuntimeError,
    MemoryError,
)  # fmt: skip


def _read(archive: zipfile.ZipFile) -> tuple[list[tuple[ArrayLike, ArrayLike]], list[str]]:
    def array(name: str) -> NDArray[Any]:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"It unpacks to more than the limit of {MAX_BYTES >> 20} MiB.")
    version = array(_FORMAT_KEY)
    if version.shape or version.item() != FORMAT:
        raise ValueError(f"It has format {version!s:.20}, and this tankarena reads {FORMAT}.")
    features = array("features")
    if features.ndim != 1 or features.dtype.kind != "U" or not features.itemsize:
        raise ValueError("Its features are not a list of names.")
    count = sum(name.startswith(("weights_", "biases_")) for name in archive.namelist())
    layers = range((count + 1) // 2)
    return [(array(f"weights_{i}"), array(f"biases_{i}")) for i in layers], features.tolist()
