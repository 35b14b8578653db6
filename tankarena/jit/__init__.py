"""All that is particular to numba. Every function here also runs as plain Python."""

from tankarena.jit.bits import leading_zeros, trailing_zeros
from tankarena.jit.compiler import entry_point, inline, kernel
from tankarena.jit.memory import copy_record, prefetch, scratch
from tankarena.jit.records import Record, Records

__all__ = [
    "Record",
    "Records",
    "copy_record",
    "entry_point",
    "inline",
    "kernel",
    "leading_zeros",
    "prefetch",
    "scratch",
    "trailing_zeros",
]
