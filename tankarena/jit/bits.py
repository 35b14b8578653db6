"""Bit scans on 64-bit words."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from tankarena.jit.primitives import compiles_to


def trailing_zeros(word: np.uint64 | int) -> int:
    """Count the zeros below the lowest set bit: 64 for an empty word."""
    bits = int(word)
    return (bits & -bits).bit_length() - 1 if bits else 64


def leading_zeros(word: np.uint64) -> int:
    """Count the zeros above the highest set bit: 64 for an empty word."""
    return 64 - int(word).bit_length()


@compiles_to(trailing_zeros, lambda word: types.int64 if word.bitwidth == 64 else None)
def _trailing_zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], cgutils.false_bit)


@compiles_to(leading_zeros, lambda word: types.int64 if word.bitwidth == 64 else None)
def _leading_zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctlz(values[0], cgutils.false_bit)
