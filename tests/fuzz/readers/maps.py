"""Map files and stage files."""

import json

from tankarena import Map, MapError, generate_map
from tankarena.maps import STYLES
from tankarena.maps.reading import read_wave
from tests.fuzz.mutation import mutate_bytes, mutate_json, mutate_lines
from tests.maps.test_stages import CLASSIC, MARKED, STAGE


class Maps:
    refusals = MapError

    def __init__(self, folder, stack):
        self.path = folder / "case.json"
        fields = [Map.builtin("defense-1"), *(generate_map(style, 0) for style in STYLES)]
        self.seeds = [json.dumps(field.to_dict(), indent=1).encode() for field in fields]

    def mutate(self, rng, seed):
        if seed.startswith(b"{") and rng.random() < 0.8:
            return mutate_json(rng, json.loads(seed), [*STYLES, "$schema", "flags", "map"])
        if rng.random() < 0.1:
            seed = seed.decode().encode(rng.choice(("utf-8-sig", "utf-16", "utf-32-be")))
        return rng.choice((mutate_bytes, mutate_bytes, mutate_lines))(rng, seed)

    def read(self, content):
        self.path.write_bytes(content)
        field = Map.load(self.path)
        assert Map.from_dict(field.to_dict()) == field
        repr(field).encode(), field.bonus_points, field.picture(256)


class Stages(Maps):
    refusals = ValueError  # which is what `read_wave` raises

    def __init__(self, folder, stack):
        self.path = folder / "case"
        texts = "\n".join(CLASSIC), "\r\n".join(MARKED), json.dumps(STAGE, indent=1)
        self.seeds = [text.encode() for text in texts]

    def read(self, content):
        super().read(content)
        read_wave(self.path)
