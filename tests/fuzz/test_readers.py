import pytest

from tests.fuzz.readers import READERS
from tests.fuzz.runner import command_for, fuzz
from tests.fuzz.verdicts import ACCEPTED, REFUSED

pytest.importorskip("resource", reason="cases cannot be capped on this system")

SEED = 0
CASES = dict.fromkeys(READERS, 200) | {"replays": 100, "http": 120, "orders": 16}


def test_damaged_input_works_or_is_clearly_refused():
    tallies = fuzz(CASES, SEED)  # in one test, so that one process serves for all
    faults = [
        f"{command_for(name, SEED, number)}\n{account}"
        for name, tally in tallies.items()
        for number, account in tally.faults.items()
    ]
    assert not faults, "\n\n".join(faults)
    for name, tally in tallies.items():
        assert min(tally.verdicts[ACCEPTED], tally.verdicts[REFUSED]) >= CASES[name] / 10, name
