"""Runs a dense network.

BLAS adds in an order that depends on the batch and the machine, and one last bit can change a
sampled action. Here the order is fixed. Skipping zero inputs, which most are, pays for that.
"""

import numpy as np
from numpy.typing import NDArray

from tankarena.jit import entry_point, inline
from tankarena.sim.constants import ACTIONS

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


def sample_actions(
    parameters: Floats, widths: Indices, rows: Floats, columns: Indices, luck: NDArray[np.float64]
) -> Indices:
    """Return each row's action. A layer's parameters are a row for each input, then its biases."""
    widest, actions = widths.max(), np.zeros(len(rows), np.int64)
    work = np.empty((2, widest), np.float32), np.empty(widest, np.int64)
    _sample(parameters, widths, rows, columns, luck, work, actions)
    return actions


@entry_point
def _sample(
    parameters: Floats,
    widths: Indices,
    rows: Floats,
    columns: Indices,
    luck: NDArray[np.float64],
    work: tuple[Floats, Indices],
    actions: Indices,
) -> None:
    values, sums, inputs = work[0][0], work[0][1], work[1]  # only the inputs that are not zero
    for row in range(len(rows)):
        if np.isnan(luck[row]):
            continue
        for index in range(len(columns)):
            sums[index] = rows[row, columns[index]]
        start = 0
        for layer in range(len(widths) - 1):
            count, width, depth = 0, widths[layer + 1], widths[layer]
            for index in range(depth):
                values[count], inputs[count] = sums[index], index
                count += sums[index] > 0 if layer else sums[index] != 0  # the ReLU
            for index in range(width):
                sums[index] = parameters[start + depth * width + index]
            for nth in range(count):
                _add_scaled(sums[:width], parameters[start + inputs[nth] * width :], values[nth])
            start += (depth + 1) * width
        actions[row] = _draw(sums, luck[row])


@inline
def _add_scaled(sums: Floats, weights: Floats, factor: np.float32) -> None:
    for index in range(len(sums)):
        sums[index] += factor * weights[index]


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
