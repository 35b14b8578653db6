"""Seeded damage to .npz archives: to their arrays, their members' headers and the zip itself."""

import io
import re
import warnings
import zipfile

import numpy as np

from tests.fuzz.mutation import NUMBERS, mutate_bytes, mutate_data

DTYPES = ["?", "i1", "u1", ">i2", "i4", "i8", "u8", "f2", ">f4", "f8", "g", "c8", "m8[s]", "M8[s]"]
DTYPES += ["S3", "U1", ">U9", "V4", "O", "i4,i4"]
DESCRIPTIONS = [*DTYPES, "U0", "V0", "a4", "(2,)i4", "U999999999", "T", [("a", "i4", (2**30,))]]
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


def arrays_in(content):
    with np.load(io.BytesIO(content)) as archive:
        return dict(archive)


def mutate_array(rng, array):
    # The casts may overflow or be meaningless, which is their purpose.
    with warnings.catch_warnings(action="ignore"):
        try:
            return _changed(rng, array.copy())
        except (ValueError, TypeError, IndexError, OverflowError):
            return np.zeros(array.shape, rng.choice(DTYPES))


def zipped(arrays, method=zipfile.ZIP_DEFLATED):
    """Write an archive of arrays, or of members' bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            content = array if isinstance(array, bytes) else _npy(array)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content, method, 1)
    return file.getvalue()


def mutate_archive(rng, arrays):
    name = rng.choice(list(arrays))
    match rng.randrange(10):
        case 0:
            return mutate_bytes(rng, zipped(arrays))
        case 1 | 2:
            return _with_bad_records(rng, zipped(arrays, rng.choice(METHODS)))
        case 3:
            member = _npy(arrays[name])
            changed = mutate_bytes(rng, member[:128])[:128].ljust(128) + member[128:]
        case 4:
            changed = _misdescribed(rng, arrays[name])
        case 5:
            rest = {key: array for key, array in arrays.items() if key != name}
            return zipped(rest | {rng.choice([*arrays, f"{name}0", "extra"]): arrays[name]})
        case _:
            changed = mutate_array(rng, arrays[name])
    return zipped(arrays | {name: changed})


def _changed(rng, array):
    match rng.randrange(8):
        case 0 | 1:
            return array.astype(rng.choice(DTYPES))
        case 2:
            return rng.choice((array.T, array[None], array.ravel(), array.ravel()[:0]))
        case 3:
            return rng.choice((array[1:], array[..., 1:], array[::-1], array.repeat(2, 0)))
        case 4:
            array.reshape(-1).view(np.uint8)[rng.randrange(array.nbytes)] = rng.randrange(256)
        case 5:
            array = array.astype(rng.choice(("i8", "u8", "f8")))
            array.flat[rng.randrange(array.size)] = rng.choice(NUMBERS)
        case _:
            array.flat[rng.randrange(array.size)] = array.flat[rng.randrange(array.size)]
    return array


def _npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def _misdescribed(rng, array):
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    if rng.random() < 0.4:
        header |= {"descr": rng.choice(DESCRIPTIONS)}
    text = ascii(mutate_data(rng, header) if rng.random() < 0.8 else header).encode()[:60_000]
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text + array.tobytes()


def _with_bad_records(rng, content):
    """Aim at the zip's own records, which are too small a part of it to be hit by chance."""
    data = bytearray(content)
    records = [found.start() for found in re.finditer(b"PK(\1\2|\3\4|\5\6)", content)]
    at = min(rng.choice(records) + rng.randrange(4, 80), len(data) - 1)
    data[at] = rng.choice((0, 1, 8, 12, 14, 93, 255, rng.randrange(256)))
    return bytes(data)
