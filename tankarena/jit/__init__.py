"""All that is particular to numba. Every function here also runs as plain Python."""

from tankarena.jit.bits import as_word, bit_length, each, members, trailing_zeros
from tankarena.jit.blocks import BLOCK, load, load_rows, store, store_bytes, store_past_cache
from tankarena.jit.compiler import entry_point, inline, kernel
from tankarena.jit.lanes import (
    Ints,
    Mask,
    any_of,
    bits_of,
    maximum,
    minimum,
    reordered,
    smallest,
    where,
)
from tankarena.jit.memory import cells, clear, copy_record, flat, local, prefetch, scratch, typed
from tankarena.jit.records import CACHE_LINE, B, N, Record, Records, Table, aligned_zeros

__all__ = [
    "BLOCK",
    "CACHE_LINE",
    "B",
    "Ints",
    "Mask",
    "N",
    "Record",
    "Records",
    "Table",
    "aligned_zeros",
    "any_of",
    "as_word",
    "bit_length",
    "bits_of",
    "cells",
    "clear",
    "copy_record",
    "each",
    "entry_point",
    "flat",
    "inline",
    "kernel",
    "load",
    "load_rows",
    "local",
    "maximum",
    "members",
    "minimum",
    "prefetch",
    "reordered",
    "scratch",
    "smallest",
    "store",
    "store_bytes",
    "store_past_cache",
    "trailing_zeros",
    "typed",
    "where",
]
