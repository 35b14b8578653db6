"""Random numbers whose whole state is one word in a record (SplitMix64)."""

import numpy as np

from tankarena.jit import Record, inline


class Rng(Record):
    """A random stream. Any word is a good seed."""

    state: np.uint64


@inline
def next_word(rng: Rng) -> np.uint64:
    """Draw 64 random bits."""
    rng.state += np.uint64(0x9E3779B97F4A7C15)
    return mixed(rng.state)


@inline
def mixed(word: np.uint64) -> np.uint64:
    """Stir a word, so that each of its bits sways all the others."""
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return word ^ word >> np.uint64(31)


@inline
def below(rng: Rng, bound: int) -> int:
    """Draw a whole number from 0 to `bound` - 1."""
    return int(np.int64(next_word(rng) >> np.uint64(32))) * int(bound) >> 32


@inline
def chance(rng: Rng, percent: int) -> bool:
    """Come true `percent` times in a hundred. A chance of zero draws nothing."""
    return percent > 0 and below(rng, 100) < percent
