"""The user's folder of maps, beside the built-in ones."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, Field

from tankarena.files import checked_folder
from tankarena.maps import Map, builtin_names
from tankarena.maps.generators import generate_by_name
from tankarena.maps.reading import head_of, read_map
from tankarena.maps.schema import MapFile, Style
from tankarena.web import limits
from tankarena.web.refusal import RefusalError

_SUFFIX = ".json"
_NAME = re.compile(r"\w([\w .()+-]{0,58}[\w)])?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)  # on Windows
_LOCK_SECONDS = 10


class Entry(BaseModel):
    """A map in the list."""

    name: str = Field(description="Its file's name, less `.json`.")
    builtin: bool = Field(description="If so, it is read-only.")
    version: str = Field(description="Give this as `If-Match`, to change or delete it.")
    id: str | None = Field(default=None, description="The hash of its playable content.")
    style: Style | None = None
    problem: str | None = Field(default=None, description="Why it cannot be played, if so.")


class Library:
    """Maps by name. A name is never a path, and a link in the folder is never followed."""

    def __init__(self, folder: Path) -> None:
        self.folder = checked_folder(folder)
        self._builtin = builtin_names()
        self._stored_entry = functools.lru_cache(limits.MAPS)(self._read_entry)

    def entries(self) -> list[Entry]:
        """List the user's maps, and then the built-in ones."""
        found = []
        for name in self._stored_names()[: limits.MAPS]:
            with contextlib.suppress(RefusalError):  # it has just gone
                found.append(self.entry(name))
        return found + [self.entry(name) for name in self._builtin]

    def entry(self, name: str) -> Entry:
        """Sum a map up, even a broken one."""
        if name in self._builtin:
            field = Map.builtin(name)
            return Entry(name=name, builtin=True, version=field.id, id=field.id, style=field.style)
        return self._stored_entry(name, _version(self._content(name)))

    def read(self, name: str) -> tuple[MapFile, str]:
        """Return a map that is well-formed, but perhaps not playable, and its version."""
        if name in self._builtin:
            return MapFile.parse(Map.builtin(name).to_dict()), Map.builtin(name).id
        content = self._content(name)
        return MapFile.parse({"name": name} | read_map(content)), _version(content)

    def find(self, name: str) -> Map:
        """Return a playable map: from the list, or else by a name like "islands-seed-7"."""
        is_listed = name in self._builtin or self._path(name).is_file()
        return (None if is_listed else generate_by_name(name)) or Map(self.read(name)[0])

    def create(self, name: str, field: Map) -> Entry:
        """Add a map, unless the name is taken in any letter case."""
        path = self._own_path(name)
        with self._locked():
            names = self._stored_names()
            if path.exists() or name.casefold() in map(str.casefold, names):
                raise RefusalError(HTTPStatus.CONFLICT, f"There is a map called {name!r} already.")
            if len(names) >= limits.MAPS:
                message = f"The folder has the most maps that it may, {limits.MAPS:,}."
                raise RefusalError(HTTPStatus.CONFLICT, message)
            field.save(path)
            return self.entry(name)

    def update(self, name: str, field: Map, version: str | None) -> Entry:
        """Replace a map, unless it has changed since it had `version`."""
        with self._unchanged(name, version) as path:
            field.save(path)
            return self.entry(name)

    def delete(self, name: str, version: str | None) -> None:
        """Remove a map, unless it has changed since it had `version`."""
        with self._unchanged(name, version) as path:
            path.unlink()

    def _read_entry(self, name: str, version: str) -> Entry:
        entry = Entry(name=name, builtin=False, version=version)
        try:
            field = Map(self.read(name)[0])
        except ValueError as error:
            return entry.model_copy(update={"problem": str(error)})
        return entry.model_copy(update={"id": field.id, "style": field.style})

    def _stored_names(self) -> list[str]:
        paths = (path for path in self.folder.glob(f"*{_SUFFIX}") if not path.is_symlink())
        names = {path.stem for path in paths if _is_name(path.stem) and path.is_file()}
        return sorted(names.difference(self._builtin), key=str.casefold)

    def _path(self, name: str) -> Path:
        if not _is_name(name):
            raise ValueError(
                "A map's name is 1 to 60 letters, digits, spaces and _ - + . ( ), which starts "
                "with a letter or a digit, ends with one or with ), and is not a device's. "
                f"{name!r:.80} is not."
            )
        if (path := self.folder / f"{name}{_SUFFIX}").is_symlink():
            raise RefusalError(HTTPStatus.FORBIDDEN, f"{name!r} is a link, and is not followed.")
        return path

    def _own_path(self, name: str) -> Path:
        if name.lower() in self._builtin:
            message = f"{name!r} is built in, and read-only. Save it under another name."
            raise RefusalError(HTTPStatus.FORBIDDEN, message)
        return self._path(name)

    def _content(self, name: str) -> bytes:
        if (path := self._path(name)).is_file():
            with contextlib.suppress(FileNotFoundError):
                return head_of(path)
        raise RefusalError(HTTPStatus.NOT_FOUND, f"There is no map called {name!r}.")

    @contextlib.contextmanager
    def _unchanged(self, name: str, version: str | None) -> Iterator[Path]:
        path = self._own_path(name)
        self._content(name)  # so that no folder is made for a map that is not there
        if version is None:
            message = "Give the version that you last read, as If-Match."
            raise RefusalError(HTTPStatus.PRECONDITION_REQUIRED, message)
        with self._locked():
            if version.strip().strip('"') != _version(self._content(name)):
                message = f"{name!r} has changed since you opened it, so it was left as it is."
                raise RefusalError(HTTPStatus.PRECONDITION_FAILED, message)
            yield path

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other threads, and other servers, from writing."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".tankarena.lock", timeout=_LOCK_SECONDS):
            yield


def _is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _DEVICE.fullmatch(name)


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
