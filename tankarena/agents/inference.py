"""Runs a dense network.

BLAS adds in an order that depends on the batch and the machine, and one last bit can change a
sampled action. Here the order is fixed. Skipping zero inputs, which most are, pays for that.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import BLOCK, aligned_zeros, as_word, entry_point, inline, load, store
from tankarena.sim.constants import ACTIONS

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

_STRIP = 4 * BLOCK  # outputs that are summed at once, in registers


def packed(layers: Iterable[tuple[NDArray[Any], NDArray[Any]]]) -> Floats:
    """Lay layers out as strips of outputs. Each has a row for each input, and then its biases."""
    strips = []
    for weights, biases in layers:
        rows = np.pad(np.vstack([weights.T, biases]), [(0, 0), (0, -len(biases) % _STRIP)])
        strips += np.hsplit(rows, rows.shape[1] // _STRIP)
    parameters = aligned_zeros((sum(map(len, strips)), _STRIP), np.dtype(np.float32))
    return np.concatenate(strips, out=parameters).ravel()


def sample_actions(
    parameters: Floats, widths: Indices, rows: Floats, columns: Indices, luck: NDArray[np.float64]
) -> Indices:
    """Return each row's action, given the `packed` layers."""
    room, actions = widths.max() + _STRIP, np.zeros(len(rows), np.int64)
    work = np.empty(room, np.float32), np.empty(room, np.float32), np.empty(room, np.uint32)
    _sample(parameters, widths, rows, columns, luck, work, actions)
    return actions


@entry_point
def _sample(
    parameters: Floats,
    widths: Indices,
    rows: Floats,
    columns: Indices,
    luck: NDArray[np.float64],
    work: tuple[Floats, Floats, NDArray[np.uint32]],
    actions: Indices,
) -> None:
    sums, values, offsets = work
    for row in range(len(rows)):
        if np.isnan(luck[row]):
            continue
        for index in range(len(columns)):
            sums[index] = rows[row, columns[index]]
        start = 0
        for layer in range(len(widths) - 1):
            count, depth = 0, widths[layer]
            for index in range(depth):
                value, place = sums[index], as_word(count)
                values[place], offsets[place] = value, index * _STRIP
                count += value > 0 if layer else value != 0  # the ReLU
            for first in range(0, widths[layer + 1], _STRIP):
                _sum_strip(sums[first:], parameters[start:], depth, values[:count], offsets)
                start += (depth + 1) * _STRIP
        actions[row] = _draw(sums, luck[row])


@inline
def _sum_strip(
    sums: Floats, strip: Floats, depth: int, values: Floats, offsets: NDArray[np.uint32]
) -> None:
    """Add each of `values`, times the row of the strip at its offset, to the biases."""
    a, b, c, d = _row(strip, depth * _STRIP)
    for nth in range(len(values)):
        value, row = values[nth], _row(strip, offsets[nth])
        a, b, c, d = a + value * row[0], b + value * row[1], c + value * row[2], d + value * row[3]
    for block, total in enumerate((a, b, c, d)):
        store(sums, block * BLOCK, total)


@inline
def _row(strip: Floats, start: int) -> tuple[Any, Any, Any, Any]:
    return (
        load(strip, start, BLOCK),
        load(strip, start + BLOCK, BLOCK),
        load(strip, start + 2 * BLOCK, BLOCK),
        load(strip, start + 3 * BLOCK, BLOCK),
    )


@inline
def _draw(logits: Floats, luck: float) -> int:
    """Draw from the softmax of the logits, which it overwrites."""
    highest, total = logits[0], 0.0
    for action in range(ACTIONS):
        highest = max(highest, logits[action])
    for action in range(ACTIONS):
        total += np.exp(np.float64(logits[action] - highest))
        logits[action] = total
    chosen = 0
    for action in range(ACTIONS - 1):
        chosen += logits[action] <= np.float32(luck * total)
    return chosen
