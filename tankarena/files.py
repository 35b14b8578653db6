"""Atomic file writes."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


def checked_target(path: str | os.PathLike[str], *suffixes: str) -> Path:
    """Return where a file would be written, if it can be, and has one of any `suffixes`."""
    target = Path(path).resolve()
    if suffixes and Path(path).suffix.lower() not in suffixes:
        raise ValueError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder.")
    return target


def checked_folder(path: object) -> Path:
    """Return a folder to write in, which need not exist yet."""
    if not isinstance(path, str | os.PathLike) or path == "":
        raise ValueError(f"Expected a folder's path, not {path!r:.60}.")
    if Path(path).is_file():
        raise NotADirectoryError(f"Cannot write in {path}: it is a file, not a folder.")
    return Path(path).absolute()


@contextlib.contextmanager
def atomic_path(path: str | os.PathLike[str], *suffixes: str) -> Iterator[Path]:
    """Yield a draft path that replaces `path` only if the block succeeds."""
    target = checked_target(path, *suffixes)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".tankarena-") as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.replace(target)
