"""Network files."""

import itertools

import numpy as np

from tankarena import Network
from tankarena.sim.constants import ACTIONS
from tests.fuzz.archives import arrays_in, mutate_archive, zipped


def _reshaped(rng, arrays):
    """Change the layers' widths together, so that their shapes still agree."""
    hidden = rng.choices((0, 1, 63, 64, 65), k=rng.choice((0, 1, 2, 40)))
    if rng.random() < 0.05:
        hidden = [1, 10**7, 1]  # small as a file, and large once it is padded
    features = arrays["features"][: rng.choice((0, 1, None, None))]
    kept = {"tankarena_network": arrays["tankarena_network"], "features": features}
    for index, (inputs, outputs) in enumerate(
        itertools.pairwise([len(features), *hidden, ACTIONS])
    ):
        kept[f"weights_{index}"] = np.ones((outputs, inputs), np.int8)
        kept[f"biases_{index}"] = np.ones(outputs, np.int8)
    return zipped(kept)


class Networks:
    refusals = ValueError

    def __init__(self, folder, stack):
        self.path, self.seeds = folder / "case.npz", []
        draw = np.random.default_rng(0).normal
        for widths, dtype in (((3, ACTIONS), "f4"), ((3, 8, 4, ACTIONS), "f2")):
            layers = [
                (draw(size=(outputs, inputs)).astype(dtype), draw(size=outputs).astype(dtype))
                for inputs, outputs in itertools.pairwise(widths)
            ]
            Network(layers, ["self.x", "self.y", "self.armor"]).save(self.path)
            self.seeds.append(self.path.read_bytes())

    def mutate(self, rng, seed):
        return (_reshaped if rng.random() < 0.1 else mutate_archive)(rng, arrays_in(seed))

    def read(self, content):
        self.path.write_bytes(content)
        network = Network.load(self.path)
        repr(network), network.id
        actions = network(np.ones((2, len(network.features))), rng=np.random.default_rng(0))
        assert set(actions.tolist()) <= set(range(ACTIONS))
