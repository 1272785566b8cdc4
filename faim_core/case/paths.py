"""Paths as a case stores them. One that was indexed on Windows may be read on Linux, and the other way round."""

from __future__ import annotations

import os
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from faim_core.errors import InputError

PathLike = str | os.PathLike[str]


def stored_path(path: str) -> PurePath:
    """A stored path is absolute, so its first character tells its system."""
    return PurePosixPath(path) if path.startswith("/") else PureWindowsPath(path)


def prefix(folder: str) -> str:
    """What the stored paths under a folder start with."""
    separator = "/" if folder.startswith("/") else "\\"
    return folder.removesuffix(separator) + separator


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(prefix(folder))


def moved(path: str, old: str, new: str) -> str:
    """Where a path is once the folder `old` has become `new`. The two may be of different systems."""
    if path == old:
        return new
    before = prefix(old)
    if not path.startswith(before):
        return path
    after = prefix(new)
    return after + path.removeprefix(before).replace(before[-1], after[-1])


def resolved(path: PathLike) -> Path:
    """An absolute path with its links followed. Unlike `Path.resolve`, this survives a loop of links."""
    text = os.fspath(path)
    if not text.strip() or "\0" in text:
        raise InputError(f"{text!r} is not a path. Name a file or folder.")
    return Path(os.path.realpath(text))


def spellings(path: PathLike) -> list[str]:
    """The names under which a path that a user typed may be stored: as it stands, and with its links followed."""
    followed = resolved(path)
    plain = Path(os.path.normpath(Path(path).absolute()))
    names: list[PurePath] = [plain, resolved(plain.parent) / plain.name, followed]
    as_typed = stored_path(Path(path).as_posix())
    if as_typed.is_absolute():
        names.append(as_typed)
    return list(dict.fromkeys(map(str, names)))
