import pytest

from tankarena.art import bonuses, effects, hulls, icons, objectives, tiles, units
from tankarena.art.palette import PALETTE

SHEETS = {
    f"{module.__name__}.{name}": value
    for module in (bonuses, effects, hulls, icons, objectives, tiles, units)
    for name, value in vars(module).items()
    if name.isupper() and isinstance(value, str) and "\n" in value
}


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_has_frames_of_one_size_in_known_colours(name):
    rows = SHEETS[name].split()
    assert len({len(row) for row in rows}) == 1
    assert set("".join(rows)) <= {*PALETTE, *"LMD", *"123="}
