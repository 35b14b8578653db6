"""A trained policy that needs no deep-learning library, and the file that holds one."""

import functools
import hashlib
import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tankarena.agents.inference import packed, sample_actions
from tankarena.archives import Archive
from tankarena.checks import unknown
from tankarena.files import atomic_path
from tankarena.sim.constants import ACTIONS

FORMAT = 1
SUFFIX = ".npz"
LEARNED = "learned"
MAX_LAYERS = 32
MAX_WIDTH = 1 << 16  # layers are padded, so a wide one beside a narrow one can grow 64-fold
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
        pairs = list(layers)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise ValueError("A network's layers are a list of (weights, biases) pairs.")
        self._layers = [(_checked(weights), _checked(biases)) for weights, biases in pairs]
        if not 1 <= len(self._layers) <= MAX_LAYERS:
            raise ValueError(f"A network has 1 to {MAX_LAYERS} layers, not {len(self._layers)}.")
        widths = [len(self.features), *(biases.size for _, biases in self._layers[:-1]), ACTIONS]
        for width in widths:
            _check_width(width)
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
                return cls(*_read(Archive(file, MAX_BYTES)), Path(path).stem)
            except ValueError as error:
                raise ValueError(f"{path} is not a sound network file: {error}") from None

    @classmethod
    @functools.cache
    def learned(cls) -> Self:
        """Return the one that comes with the package."""
        return cls.load(Path(__file__).with_name(LEARNED + SUFFIX))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .npz file, in place of any that is there. float16 layers stay float16."""
        arrays: dict[str, Any] = {_FORMAT_KEY: FORMAT, "features": self.features}
        for index, (weights, biases) in enumerate(self._layers):
            arrays |= {f"weights_{index}": weights, f"biases_{index}": biases}
        with atomic_path(path, SUFFIX) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @functools.cached_property
    def id(self) -> str:
        """A hash of all that settles how it plays."""
        content = repr((self.features, self._widths.tolist())).encode() + self._parameters.tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def __call__(
        self,
        observations: ArrayLike,
        features: Iterable[str] | None = None,
        rng: np.random.Generator | None = None,
    ) -> NDArray[np.int64]:
        """Sample an action for each observation.

        `features` names their last axis, as an env's `channels` does, if that is not just its own.
        """
        names = self.features if features is None else list(features)
        array = np.array(observations, np.float32, order="C", ndmin=1)
        if array.shape[-1] != len(names):
            raise ValueError(
                f"Expected {len(names)} features, not {array.shape[-1]}. For another scenario's "
                "observations, pass its env's channels too."
            )
        rows = array.reshape(-1, len(names))
        luck = np.random.default_rng(rng).random(len(rows))
        return Sampler(self, names)(rows, luck).reshape(array.shape[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._layers, self.features, self.name)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {' → '.join(map(str, self._widths))}>"


class Sampler:
    """Runs a network on rows that have some features, its own among them."""

    def __init__(self, network: Network, features: Sequence[str]) -> None:
        columns = {name: index for index, name in enumerate(features)}
        if missing := [name for name in network.features if name not in columns]:
            raise ValueError(
                f"The network {network.name!r} reads what this scenario lacks. "
                + unknown("feature", missing[0], columns)
            )
        self._network = network
        self._columns = np.array([columns[name] for name in network.features], np.int64)

    def __call__(self, rows: NDArray[np.float32], luck: NDArray[np.float64]) -> NDArray[np.int64]:
        """Sample an action for each row, by its luck: from 0 to 1, or NaN to skip the row."""
        network = self._network
        return sample_actions(network._parameters, network._widths, rows, self._columns, luck)


def _check_width(width: int) -> None:
    if not 1 <= width <= MAX_WIDTH:
        raise ValueError(f"A network's layers have 1 to {MAX_WIDTH:,} inputs, not {width:,}.")


def _checked(numbers: ArrayLike) -> NDArray[np.floating[Any]]:
    array, most = np.asarray(numbers), float(np.finfo(np.float16).max)
    # Not `abs`, which leaves the lowest integer negative.
    if array.dtype.kind not in "fiu" or not ((array >= -most) & (array <= most)).all():
        raise ValueError("A network's weights and biases must be numbers within ±65,504.")
    return array.astype(np.float16 if array.dtype == np.float16 else np.float32)


def _read(archive: Archive) -> tuple[list[tuple[ArrayLike, ArrayLike]], list[str]]:
    if _FORMAT_KEY not in archive.names:
        raise ValueError("It was not written by Network.save.")
    version = archive[_FORMAT_KEY]
    if version.shape or version.item() != FORMAT:
        raise ValueError(f"It has format {version!s:.20}, and this tankarena reads {FORMAT}.")
    features = archive["features"]
    if features.ndim != 1 or features.dtype.kind != "U":
        raise ValueError("Its features are not a list of names.")
    _check_width(len(features))  # before each becomes an object
    layers = range(
        (sum(name.startswith(("weights_", "biases_")) for name in archive.names) + 1) // 2
    )
    return [(archive[f"weights_{i}"], archive[f"biases_{i}"]) for i in layers], features.tolist()
