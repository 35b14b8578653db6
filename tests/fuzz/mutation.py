"""Seeded damage to bytes and to JSON-like data. `rng` is a `random.Random`."""

import copy
import json

NUMBERS = [
    *(0, 1, -1, 2, 3, 7, 8, 9, 15, 16, 17, 64, 255, 256, 1000, 65_536, 10**30, 10**400),
    *(sign * 2**bits + step for bits in (24, 31, 63, 64) for sign in (1, -1) for step in (-1, 0)),
    *(0.5, -0.0, 1.0, 15.5, 1e-320, 1e308, float("inf"), float("nan")),
]
WORDS = [
    *("", " ", "\n", "\0", "\ud800", "é", "İ", "٣", "²", "🙂", "%s{0}", "..", "a/b", "0", "-1"),
    *("all", "red", "blue_0", "x" * 300, "界" * 60, "𠀀" * 60, "9" * 5000),
]
OTHERS = [None, True, False, [], {}, [[]], [None], {"": {}}, [0, 0], [[0, 0]] * 300]
SCRAPS = [
    *(bytes([byte]) for byte in b"\0\xff\x80\r\n\f\t \"\\,:[]{}()-.L'"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\xe2\x80\xa8", b"1e999"),
    *(b"\xff" * 4, b"\xff\xff\xff\x7f", bytes(4), b"9" * 5000, b"[" * 3000, b'{"a":' * 3000),
]


def few(rng):
    """Mostly one change, since every further one hides behind the first refusal."""
    return range(rng.choice((1, 1, 1, 1, 2, 2, 4)))


def mutate_bytes(rng, content):
    data = bytearray(content)
    for _ in few(rng):
        at = rng.randrange(len(data) + 1)
        end = at + rng.choice((1, 1, 2, 4, 16, 200))
        match rng.randrange(9):
            case 0:
                data[at : at + 1] = [byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1]]
            case 1:
                data[at:end] = rng.randbytes(len(data[at:end]))
            case 2:
                del data[at : rng.choice((end, end, None))]
            case 3:
                data[at:at] = data[at:end] * rng.choice((1, 2, 2000))
            case 4:
                data[at:at] = rng.choice(SCRAPS)
            case 5:
                scrap = rng.choice(SCRAPS)
                data[at : at + len(scrap)] = scrap
            case _:  # a byte of its own alphabet often leaves a text valid
                data[at : at + 1] = [rng.choice(content or b"0")]
    return bytes(data)


def mutate_data(rng, data, words=()):
    """Change a few nodes of a tree. `words` are values that mean something to its reader."""
    root = [copy.deepcopy(data)]
    for _ in few(rng):
        parent, key = root, 0
        while isinstance(node := parent[key], dict | list) and node:
            if rng.random() < (0.03 if parent is root else 0.2):
                break
            parent, key = node, rng.choice(_keys(node))
        parent[key] = copy.deepcopy(_changed(rng, parent[key], words))
    return root[0]


def mutate_json(rng, data, words=()):
    if rng.random() < 0.25:
        return mutate_bytes(rng, json.dumps(data, indent=rng.choice((None, 1))).encode())
    return json.dumps(mutate_data(rng, data, words)).encode()


def mutate_lines(rng, content):
    lines = content.splitlines(keepends=True)
    at = rng.randrange(len(lines))
    lines[at : at + rng.choice((0, 1, 1, 5))] = rng.choices(
        [*lines, b"\n"], k=rng.choice((0, 1, 1, 6))
    )
    return b"".join(lines)


def _keys(node):
    return list(node) if isinstance(node, dict) else range(len(node))


def _changed(rng, value, words):
    if rng.random() < 0.25:
        return rng.choice(rng.choice((NUMBERS, WORDS, OTHERS, [[value], {"0": value}])))
    match value:
        case bool():
            return not value
        case int() | float():
            return rng.choice((value + 1, value - 1, value * 2, rng.choice(NUMBERS)))
        case bytes():
            return mutate_bytes(rng, value)
        case str():
            typo = mutate_bytes(rng, value.encode(errors="replace")).decode(errors="replace")
            odd = rng.choice(WORDS)
            known = rng.choice(words or [typo])
            return rng.choice((typo, known, known, value.upper(), value + odd, odd))
        case list([_, *_]):
            at = rng.randrange(len(value))
            dropped, repeated = value[:at] + value[at + 1 :], [*value, value[at]]
            return rng.choice((dropped, repeated, value[::-1], value * 9))
        case dict() if value:
            key = rng.choice(list(value))
            rest = {other: item for other, item in value.items() if other != key}
            return rng.choice((rest, rest | {_hashable(_changed(rng, key, words)): value[key]}))
        case tuple():
            return _in_tuple(rng, value, words)
    return rng.choice(NUMBERS + OTHERS)


def _in_tuple(rng, value, words):
    changed = mutate_data(rng, list(value), words)
    return tuple(changed) if isinstance(changed, list) else changed


def _hashable(key):
    return str(key) if isinstance(key, dict | list) else key
