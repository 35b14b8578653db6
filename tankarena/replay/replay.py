"""One recorded battle, and a moment of it."""

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tankarena import stream
from tankarena.art.images import Image, png_bytes
from tankarena.checks import flag, whole_number
from tankarena.files import atomic_path
from tankarena.jit import typed
from tankarena.maps import Map
from tankarena.render import Renderer
from tankarena.replay import file
from tankarena.replay.game import Game, Outcome, ReplayError
from tankarena.replay.rerun import rerun
from tankarena.replay.timeline import Timeline
from tankarena.sim.constants import TICKS_PER_SECOND
from tankarena.sim.describe import describe
from tankarena.sim.state import Battle

if TYPE_CHECKING:
    from tankarena.replay.video import Video

FilePath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """A battle's map, rules, seed and actions. Get one from `load`, `play` or an env's `record`.

    Attributes:
        seed: With it, `reset` begins this episode again.
        slot: Its place in the batch that played it.
        players: Who drove each seat, by the seat's name.
        cpu: For each seat, whether a bot did.
        actions: By tick and seat, in field directions, after any sticking.
        trace: That of the env's battle, if it has just been recorded.
        stored: The header and content of its file, if it was loaded.
    """

    game: Game
    map: Map
    seed: int
    slot: int
    players: dict[str, str]
    cpu: tuple[bool, ...]
    actions: NDArray[np.uint8]
    outcome: Outcome
    trace: int | None = None
    stored: tuple[file.Header, bytes] | None = None

    def __post_init__(self) -> None:
        self.actions.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a file, or raise a `ReplayError`. No code is run from it."""
        with Path(path).open("rb") as opened:
            content = opened.read(min(os.fstat(opened.fileno()).st_size, file.MAX_BYTES) + 1)
        return cls.from_bytes(content, str(path))

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the replay") -> Self:
        """Like `load`, given a file's content. `name` is for messages."""
        with _as_replay_error(f"Cannot load {name}"):
            header, actions = file.unpack(content)
            field = Map.from_dict(header.map)
        seats = (seat.name for seat in header.game.lineup.seats)
        players = dict(zip(seats, header.players, strict=True))
        facts = header.seed, header.slot, players, header.cpu
        return cls(header.game, field, *facts, actions, header.outcome, stored=(header, content))

    def save(self, path: FilePath) -> None:
        """Write a .replay file, with every state and event, in place of any that is there."""
        with atomic_path(path, file.SUFFIX) as draft:
            draft.write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return what `save` writes."""
        return self.stored[1] if self.stored else self._packed()

    @property
    def scenario(self) -> str:
        """The env id."""
        return self.game.scenario

    @property
    def ticks(self) -> int:
        """How many were played."""
        return len(self.actions)

    @property
    def over(self) -> bool:
        """Whether the battle reached its end, and was not cut short."""
        return self.outcome.over

    @property
    def points(self) -> dict[str, int]:
        """Each team's, at the end."""
        teams = (seat.team_name for seat in self.game.lineup.seats)
        return dict(zip(teams, self.outcome.points, strict=True))

    @property
    def winner(self) -> str | None:
        """The team that won, if any did."""
        results = self.outcome.result
        return self.game.lineup.seats[results.index(1)].team_name if 1 in results else None

    @functools.cached_property
    def id(self) -> str:
        """A hash of the battle: its rules, map, seed and actions."""
        facts = json.dumps([self.game.model_dump(), self.map.id, self.seed], sort_keys=True)
        return hashlib.sha256(facts.encode() + self.actions.tobytes()).hexdigest()[:16]

    @property
    def timeline(self) -> Timeline:
        """Every state, as arrays."""
        return _timeline_of(self)

    def verify(self) -> None:
        """Play the actions again, and raise a `ReplayError` unless every state is the same."""
        with _as_replay_error("The replay does not verify"):
            again, _ = rerun(self.game, self.map, self.seed, self.actions)
            if difference := _first_difference(self.timeline, again):
                raise ValueError(f"Played again, it differs in {difference}.")

    def at(self, tick: int) -> "Moment":
        """Seek to when so many ticks had been played. A negative number counts from the end."""
        return Moment(
            self, whole_number("tick", tick, -self.ticks - 1, self.ticks) % (self.ticks + 1)
        )

    def states(self) -> Iterator[dict[str, Any]]:
        """Yield what `describe()` gave at the start, and after each tick."""
        return (Moment(self, tick).describe() for tick in range(self.ticks + 1))

    def save_stream(self, path: FilePath) -> None:
        """Write the state stream, as a .jsonl file, in place of any file that is there."""
        with (
            atomic_path(path, ".jsonl") as draft,
            draft.open("w", encoding="utf-8", newline="\n") as lines,
        ):
            lines.writelines(stream.encode(self.map.to_dict(), self.states()))

    def video(self, **options: Any) -> "Video":
        """Return a `Video` of it, to save or to show in a notebook."""
        from tankarena.replay.video import Video

        return Video(self, **options)

    def renderer(self, size: int, hud: bool, view: str | None) -> Renderer:
        """Make a renderer for its seats."""
        return Renderer(self.game.lineup, self.cpu, size, flag("hud", hud), view)

    def _packed(self) -> bytes:
        timeline = self.timeline
        header = file.Header(
            format=file.FORMAT, game=self.game, map=self.map.to_dict(), seed=self.seed,
            slot=self.slot, players=tuple(self.players.values()), cpu=self.cpu,
            ticks=self.ticks, outcome=self.outcome, constants=timeline.constants,
            columns=file.column_counts(self.game, timeline.constants),
        )  # fmt: skip
        return file.pack(header, self.actions, timeline)

    def __repr__(self) -> str:
        verdict = f"{self.winner} wins" if self.winner else "a draw" if self.over else "cut short"
        score = "–".join(map(str, self.points.values()))
        seconds = self.ticks / TICKS_PER_SECOND
        return (
            f"<Replay of {self.scenario} on {self.map.name!r}: {verdict}, {score}, {seconds:.0f} s>"
        )

    def _repr_html_(self) -> str:
        return self.video()._repr_html_()


@dataclass(frozen=True)
class Moment:
    """A replay after some ticks. An env's `restore` takes one, and plays on from there."""

    replay: Replay
    tick: int

    def describe(self) -> dict[str, Any]:
        """Return what the env's `describe()` gave."""
        battle = typed(self.replay.timeline.staged(self.tick), Battle)[0]
        return {"map": self.replay.map.name} | describe(battle, self.replay.game.lineup)

    def picture(self, size: int = 512, hud: bool = True, view: str | None = None) -> Image:
        """Return what the env's `render()` gave. With a seat as `view`, only what that one saw."""
        return self.replay.renderer(size, hud, view).draw(self.replay.timeline.staged(self.tick))

    def battle(self) -> NDArray[Any]:
        """Verify the replay, and return an array of the one `Battle` that was in the env."""
        replay = self.replay
        replay.verify()
        return rerun(replay.game, replay.map, replay.seed, replay.actions[: self.tick])[1]

    def _repr_png_(self) -> bytes:
        return png_bytes(self.picture())


Replays: TypeAlias = Replay | FilePath | Iterable[Replay | FilePath]


def each_replay(given: Replays) -> Iterator[Replay]:
    """Go through a replay, a file, a folder of .replay files, or a list of those."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    items: Iterable[Any] = given if is_many else [given]  # type: ignore[assignment]
    for item in items:
        if isinstance(item, Replay):
            yield item
        elif not isinstance(item, str | os.PathLike):
            hint = "Give its replays." if hasattr(item, "replays") else "Give a file or a folder."
            raise ValueError(f"Expected a Replay, not a {type(item).__name__}. {hint}")
        else:
            yield from map(Replay.load, files_of(Path(item)))


def files_of(path: Path) -> list[Path]:
    """List a folder's replays by name, or else just the path."""
    if not path.is_dir():
        return [path]
    if paths := sorted(each for each in path.iterdir() if each.suffix.lower() == file.SUFFIX):
        return paths
    raise ValueError(f"The folder {path} has no {file.SUFFIX} files.")


@contextlib.contextmanager
def _as_replay_error(failure: str) -> Iterator[None]:
    try:
        yield
    except ReplayError:
        raise
    except ValueError as error:
        raise ReplayError(f"{failure}: {error}") from None


@functools.lru_cache(4)  # a timeline is some hundred times the size of its replay
def _timeline_of(replay: Replay) -> Timeline:
    if replay.stored:
        header, content = replay.stored
        with _as_replay_error(f"{replay!r} is unsound"):
            return file.unpack_timeline(content, header, replay.map.id)
    timeline, battles = rerun(replay.game, replay.map, replay.seed, replay.actions)
    if battles["trace"].item() != replay.trace or timeline.outcome_at(-1) != replay.outcome:
        raise ReplayError("The env's battle did not follow from the recorded actions alone.")
    return timeline


def _first_difference(stored: Timeline, again: Timeline) -> str:
    """Name where two timelines first differ, if they do."""
    if stored.constants != again.constants or (stored.terrain != again.terrain).any():
        return "its rules or its map"
    length = min(stored.ticks, again.ticks) + 1
    differs = stored.values[:, :length] != again.values[:, :length]
    if differs.any():
        tick = differs.any(axis=0).argmax()
        name = next(name for name, at in stored.columns.places.items() if differs[at, tick].any())
        return f"{name} at tick {tick}"
    if stored.ticks != again.ticks:
        return f"its end, at tick {again.ticks}"
    return "the pieces that fell" if (stored.fallen_at != again.fallen_at).any() else ""
