import dataclasses
import importlib
import multiprocessing
import threading
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)

import pandas as pd
import pytest

import tankarena
from tankarena import AgentError
from tankarena.agents import roster
from tankarena.envs.scenarios import SCENARIOS
from tests.evaluation.helpers import (
    SHORT,
    Dicer,
    Fused,
    broken,
    by_sight,
    journal_lines,
    small_tournament,
)


def processes(count):
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as executor:
        yield executor


@pytest.fixture(scope="module")
def pool():
    with processes(2) as executor:
        yield executor


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    # The scheduler serves HTTP even with no dashboard: give it a free port on loopback.
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            **loopback,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor(pure=False)


@pytest.fixture(params=["threads", "pool", pytest.param("dask", marks=pytest.mark.slow)])
def executor(request):
    return request.getfixturevalue(request.param)


def test_a_tournament_equals_the_local_one(executor):
    agents = ["hunter", Dicer, lambda obs: by_sight(obs)]
    local = small_tournament(agents, episodes=5)
    remote = small_tournament(agents, episodes=5, executor=executor, batch_size=2)
    pd.testing.assert_frame_equal(remote.matches, local.matches)
    assert remote.record == local.record


def test_a_users_scenario_reaches_the_workers_with_its_maps_and_opponent(executor, monkeypatch):
    field, lock = tankarena.generate_map("open", 3), threading.Lock()
    mine = dataclasses.replace(
        SCENARIOS["Teams"], name="Mine", maps=[field], opponent=by_sight, rewards=lambda _: lock
    )
    monkeypatch.setitem(SCENARIOS, "Mine", mine)
    options = {"teammate": "random", "episodes": 5, "rules": SHORT}
    remote = tankarena.evaluate("hunter", "Mine", executor=executor, **options).matches
    pd.testing.assert_frame_equal(remote, tankarena.evaluate("hunter", "Mine", **options).matches)
    assert {*remote["map"], *remote["opponent"]} == {field.name, "by_sight"}


def test_a_failing_agent_is_named_from_a_worker(executor):
    with pytest.raises(AgentError, match=r"'run 7' in \w+ failed: RuntimeError: no weights"):
        small_tournament({"hunter": "hunter", "run 7": broken}, executor=executor)


def test_an_agent_that_cannot_be_pickled_is_named_but_plays_in_threads(pool, threads):
    lock = threading.Lock()

    def locked(obs):
        with lock:
            return by_sight(obs)

    with pytest.raises(AgentError, match="'locked' cannot be pickled"):
        small_tournament(["idle", locked], executor=pool)
    assert len(small_tournament(["idle", locked], executor=threads).matches) == 10


def test_an_agent_that_a_worker_cannot_import_is_named(tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def policy(obs): ...")
    with processes(1) as executor:
        executor.submit(int).result()  # the worker starts before the folder is on the path
        monkeypatch.syspath_prepend(tmp_path)
        policy = importlib.import_module("only_here").policy
        with pytest.raises(AgentError, match="cannot load the agent 'policy': ModuleNotFound"):
            small_tournament(["idle", policy], executor=executor)


def test_a_worker_with_other_bots_is_refused(pool, monkeypatch):
    monkeypatch.setattr(roster, "VERSION", roster.VERSION + 1)
    with pytest.raises(ValueError, match="A worker has the versions"):
        small_tournament(["idle", "hunter"], executor=pool)


class Stalling(Executor):
    """Once it has four tasks, fails the first and then finishes the second."""

    def __init__(self):
        self.tasks = []

    def submit(self, task):
        self.tasks.append((task, Future()))
        if len(self.tasks) == 4:
            (_, first), (work, second), *_ = self.tasks
            first.set_exception(AgentError("failed"))
            second.set_result(work())
        return self.tasks[-1][1]


def test_an_error_keeps_what_is_done_and_cancels_the_rest(tmp_path):
    executor, output = Stalling(), tmp_path / "out.csv"
    with pytest.raises(AgentError):
        small_tournament(["idle", "hunter"], executor=executor, batch_size=2, output=output)
    assert [future.cancelled() for _, future in executor.tasks] == [False, False, True, True]
    assert len(journal_lines(output)) == 1 + 2


@pytest.fixture
def doomed(tmp_path):
    """Agents of which the last kills the first process that it plays in."""
    (tmp_path / "fuse").touch()
    return {"a": "hunter", "b": "random", "c": Fused(tmp_path / "fuse")}


@pytest.mark.slow
def test_a_pool_whose_worker_dies_says_so_and_keeps_what_finished(doomed, tmp_path):
    output = tmp_path / "out.csv"
    with processes(1) as executor, pytest.raises(BrokenExecutor, match="A worker died"):
        small_tournament(doomed, executor=executor, output=output)
    assert len(journal_lines(output)) == 1 + 10
    resumed = small_tournament(doomed, output=output)
    pd.testing.assert_frame_equal(resumed.matches, small_tournament(doomed).matches)


@pytest.mark.slow
def test_dask_plays_a_dead_workers_matches_again(doomed, dask, tmp_path):
    remote = small_tournament(doomed, executor=dask, batch_size=2)
    assert not (tmp_path / "fuse").exists()
    pd.testing.assert_frame_equal(remote.matches, small_tournament(doomed).matches)


@pytest.mark.slow
def test_the_cluster_listens_on_loopback_only(dask):
    import psutil  # comes with distributed

    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in family for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
