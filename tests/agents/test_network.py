import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tankarena
from tankarena import Network
from tankarena.agents import network as module

FEATURES = tankarena.BatchEnv("Duel").channels


def layers_of(*widths, dtype=np.float32):
    rng = np.random.default_rng(0)
    return [
        ((rng.normal(size=(m, n)) * 2 / n**0.5).astype(dtype), rng.normal(size=m).astype(dtype))
        for n, m in zip(widths, [*widths[1:], 15], strict=True)
    ]


@pytest.mark.parametrize("widths", [(5,), (70, 3), (33, 130, 64)])
def test_it_samples_from_the_softmax_of_a_plain_forward_pass(widths):
    layers, rng = layers_of(*widths), np.random.default_rng(1)
    rows = (rng.normal(size=(500, widths[0])) * (rng.random((500, widths[0])) < 0.5)).astype("f")
    x = rows.astype(float)
    for weights, biases in layers[:-1]:
        x = np.maximum(x @ weights.T + biases, 0)
    cumulative = np.exp(x @ layers[-1][0].T + layers[-1][1]).cumsum(axis=1)
    luck = np.random.default_rng(2).random((500, 1))
    expected = (cumulative / cumulative[:, -1:] <= luck).sum(axis=1)
    network = Network(layers, map(str, range(widths[0])))
    assert len(set(expected)) > 8
    assert (
        network(rows.reshape(50, 10, -1), rng=np.random.default_rng(2)).ravel() == expected
    ).all()


def test_it_reads_features_by_name_in_any_scenario():
    weights, biases = np.zeros((15, 2)), np.zeros(15)
    weights[4, 0], weights[2, 1] = -999, 999
    chaser = Network([(weights, biases)], ["aim.dx", "aim.dx"])
    env = tankarena.BatchEnv("Flags", 16, seats={"red_0": chaser, "all": "idle"})
    viewer = tankarena.BatchEnv("Flags", 16)
    env.reset(seed=0)
    seen = viewer.restore(env.snapshot())[0][:, 0]
    side = np.sign(seen[:, viewer.feature_layout["aim.dx"]])
    env.step(np.empty((16, 0), int))
    moves = env._episodes.battles()["tanks"]["move"][:, 0]
    assert {-1, 1} <= set(side)
    assert (moves == 3 - side)[side != 0].all()
    assert (chaser(seen, viewer.channels) == moves)[side != 0].all()


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_a_file_holds_it_exactly_and_takes_a_seat(tmp_path, dtype):
    network, path = Network(layers_of(len(FEATURES), 20, dtype=dtype), FEATURES), tmp_path / "a.npz"
    network.save(path)
    assert Network.load(path).id == pickle.loads(pickle.dumps(network)).id == network.id
    results = [
        tankarena.evaluate(a, "Duel", "idle", episodes=4) for a in (network, path, str(path))
    ]
    assert [r.matches["agent"][0] for r in results] == ["network", "a", "a"]
    assert len({tuple(r.matches["damage"]) + tuple(r.matches["ticks"]) for r in results}) == 1
    assert results[1].record["agents"]["agent"] == f"network {network.id}"


def written(path, **changes):
    ((weights, biases),) = layers_of(2)
    arrays = {
        "tankarena_network": 1,
        "features": ["a", "b"],
        "weights_0": weights,
        "biases_0": biases,
    }
    np.savez(path, **{key: value for key, value in (arrays | changes).items() if value is not None})
    return path


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tankarena_network": 2}, "format 2"),
        ({"tankarena_network": None}, "not written by Network.save"),
        ({"features": ["a"]}, r"shape \(15, 1\)"),
        ({"features": 3}, "not a list of names"),
        ({"biases_0": np.full(15, np.nan)}, "must be numbers"),
        ({"biases_0": None}, "biases_0"),
        ({"weights_1": np.zeros(3)}, "biases_1"),
        ({"biases_0": np.array([print], object)}, "plain numbers"),
        ({"biases_0": np.full(15, np.iinfo(np.int64).min)}, "must be numbers"),
        ({"features": np.array([0x110000, 97], np.uint32).view("U1")}, "plain numbers or text"),
        ({"features": np.zeros(0, "U1"), "weights_0": np.zeros((15, 0))}, "inputs, not 0"),
        ({"features": np.zeros(70_000, "U1")}, "inputs, not 70,000"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, changes, message):
    with pytest.raises(ValueError, match=f"a.npz is not a sound network file.*{message}"):
        Network.load(written(tmp_path / "a.npz", **changes))


def test_a_damaged_file_is_refused_or_reads_the_same(tmp_path):
    path = tmp_path / "a.npz"
    Network(layers_of(4), "abcd").save(path)
    content, sound, outcomes = path.read_bytes(), Network.load(path).id, set()
    for index in range(len(content)):
        for damaged in (
            content[:index],
            content[:index] + bytes([content[index] ^ 0x55]) + content[index + 1 :],
        ):
            path.write_bytes(damaged)
            try:
                outcomes.add(Network.load(path).id)
            except ValueError:
                outcomes.add("refused")
    assert outcomes == {sound, "refused"}


def test_arrays_of_any_order_read_the_same(tmp_path):
    ((weights, _),) = layers_of(2)
    forms = weights, np.asfortranarray(weights), weights.astype(">f8")
    assert len({Network.load(written(tmp_path / "a.npz", weights_0=w)).id for w in forms}) == 1


def test_compression_that_cannot_be_limited_is_refused(tmp_path):
    with zipfile.ZipFile(path := written(tmp_path / "a.npz"), "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("more.npy", b"")
    with pytest.raises(ValueError, match="another method"):
        Network.load(path)


def test_an_oversized_file_is_refused(tmp_path, monkeypatch):
    header, path = io.BytesIO(), written(tmp_path / "a.npz", weights_0=None)
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": (10**7, 10**7)}
    )
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("weights_0.npy", header.getvalue())
    with pytest.raises(ValueError, match="not a sound"):
        Network.load(path)
    monkeypatch.setattr(module, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="unpacks to more"):
        Network.load(written(path))


def test_learned_is_small_and_beats_the_bots_on_maps_it_never_saw():
    assert Path(module.__file__).with_name("learned.npz").stat().st_size < 1_000_000
    duels = tankarena.evaluate("learned", "Duel", "veteran", episodes=200)
    assert duels.wins > duels.losses
    assert tankarena.evaluate("learned", "Teams", "hunter", episodes=10).wins == 10


def test_learned_has_no_skill():
    with pytest.raises(ValueError, match="Only scripted bots"):
        tankarena.BatchEnv("Duel", opponent="learned@0.5")
