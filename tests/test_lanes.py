"""In a kernel, lanes and tables mean what they mean in NumPy."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tankarena import jit
from tankarena.jit import B, Ints, Mask, N, Record, Table, load, store, where

BACKWARD = tuple(range(7, -1, -1))


class Pair(Table[N, B]):
    number: N
    flag: B


class Holder(Record):
    small: np.uint8
    pairs: Pair[Ints, Mask]


def calculate(numbers, holders, out, packed):
    a, b, wide = load(numbers, 0, 8), load(numbers, 8, 8), load(numbers, 16, 16)
    pairs = jit.typed(holders, Holder)[0].pairs
    pairs.number, pairs.flag = a, a > b
    pairs[3].number += 1
    pairs[2].flag = not pairs[2].flag
    total = jit.smallest(a) + jit.bits_of(a <= b) + jit.any_of(a == 7) + b[5]
    total += int(jit.low_bytes(a) % np.uint64(1009))
    for lane in jit.members(a < 0):
        total += lane
    words = jit.as_word(abs(a)) << jit.as_word(b & 63)
    results = (
        a + b - 3 * a,
        a // 100 + b // 7,
        (a & b | ~a) ^ (b << 3) ^ (a >> 2),
        abs(a) * -b + (a != b),
        where(~(a >= b) & (b > 0) | pairs.flag, a, 5),
        jit.minimum(a, b) + jit.maximum(a, 0),
        a[b & 7] + wide[b & 15] + (a > 0)[b & 7],
        pairs.number + total,
        jit.reordered(a, BACKWARD),
        jit.trailing_zeros(words) + 100 * jit.bit_length(words >> jit.as_word(a & 63)),
    )
    for index in range(len(results)):
        store(out, 8 * index, results[index])
    rows = jit.load_rows(numbers, 1)
    for row in range(8):
        store(out, 80 + 16 * row, rows[row])
    store(out, 208, wide[wide & 15] + a[wide & 7])
    jit.store_bytes(packed, 0, wide, 3)
    jit.store_bytes(packed, 48, a > b, 1)


compiled = jit.entry_point(calculate)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(arrays(np.int32, 136, elements=st.integers(-30_000, 30_000), fill=st.nothing()))
def test_compiled_lanes_agree_with_numpy(numbers):
    results = []
    for function in (calculate, compiled):
        holders, out, packed = Holder.zeros(1), np.zeros(224, np.int32), np.zeros(56, np.uint8)
        function(numbers, holders, out, packed)
        results.append((holders.tobytes(), out.tolist(), packed.tolist()))
    assert results[0] == results[1]


def test_records_have_no_hidden_padding_and_start_on_a_cache_line():
    assert sum(Holder.dtype[name].itemsize for name in Holder.dtype.names) == Holder.dtype.itemsize
    assert Holder.offset_of("pairs") == 32
    assert Holder.zeros(3).ctypes.data % 64 == 0
