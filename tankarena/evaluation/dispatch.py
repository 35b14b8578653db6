"""Gets a contest's matches played, here or by an executor."""

import itertools
import queue
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

from tankarena.evaluation.contest import Contest
from tankarena.evaluation.matches import Batch, Ended, Match, Pairing, Side
from tankarena.progress import progress_bar

_MOST_PENDING = 1024  # batches; each holds a copy of its agents in some executors


def play(
    contest: Contest,
    pairings: Sequence[Pairing],
    sides: Sequence[Side],
    earlier: Mapping[tuple[str, str, int], Match] | None = None,
    store: Callable[[list[Match]], object] = lambda ended: None,
) -> list[Match]:
    """Return every match in order. Those not played `earlier` go to `store` as they end."""
    total = len(pairings) * contest.episodes
    names = {(pairing.agent.name, pairing.opponent.name) for pairing in pairings}
    earlier = earlier or {}
    matches = [m for m in earlier.values() if m[:2] in names and m.episode < contest.episodes]
    executor = contest.executor
    contest.rematches.expect(pairings)
    if executor is not None and not isinstance(executor, ThreadPoolExecutor):
        pairings = _packed(pairings)
    batches = (batch for each in pairings for batch in contest.batches(each, sides, earlier))
    with progress_bar(None, "matches", contest.progress, total=total, initial=len(matches)) as bar:

        def keep(ended: Ended) -> None:
            contest.rematches.keep(ended)
            store(ended.matches)
            matches.extend(ended.matches)
            bar.update(len(ended.matches))

        if executor is None:
            for ended in itertools.chain.from_iterable(batch.play() for batch in batches):
                keep(ended)
        else:
            _farm_out(batches, executor, keep)
    return sorted(matches)


def _packed(pairings: Sequence[Pairing]) -> list[Pairing]:
    entrants = {id(entrant): entrant for pairing in pairings for entrant in pairing if entrant}
    packed = {key: entrant.packed() for key, entrant in entrants.items()}
    return [Pairing(*(packed[id(entrant)] for entrant in each if entrant)) for each in pairings]


def _farm_out(batches: Iterable[Batch], executor: Executor, keep: Callable[[Ended], None]) -> None:
    """Keep each batch as it comes back. On any error, keep what is done and cancel the rest."""
    pending: set[Future[Ended]] = set()
    done: queue.SimpleQueue[Future[Ended]] = queue.SimpleQueue()

    def keep_next() -> None:
        future = done.get()
        keep(future.result())
        pending.remove(future)

    try:
        for batch in batches:
            pending.add(future := executor.submit(batch.play_all))
            future.add_done_callback(done.put)
            while len(pending) >= _MOST_PENDING or not done.empty():
                keep_next()
        while pending:
            keep_next()
    except BrokenExecutor as error:  # it fails the rest itself, and a cancel would race with that
        raise BrokenExecutor(
            "A worker died, as from a crash or a lack of memory. A tournament with an output "
            "has kept its finished matches: run it again with a new executor."
        ) from error
    except BaseException:
        for future in pending:
            future.cancel()
        raise
    finally:
        for future in pending:
            if future.done() and not future.cancelled() and future.exception() is None:
                keep(future.result())
