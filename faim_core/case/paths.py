"""Paths as a case stores them. One that was indexed on Windows may be read on Linux, and the other way round."""

from __future__ import annotations

import os
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath


def stored_path(path: bytes | str) -> PurePath:
    """A stored path is absolute, so its first character tells its system."""
    text = os.fsdecode(path)
    return PurePosixPath(text) if text.startswith("/") else PureWindowsPath(text)


def prefix(folder: str) -> str:
    """What the stored paths under a folder start with."""
    separator = "/" if folder.startswith("/") else "\\"
    return folder.removesuffix(separator) + separator


def below(folder: PurePath | str) -> tuple[bytes, bytes]:
    """The range of stored paths that lie under a folder."""
    start = os.fsencode(prefix(str(folder)))
    return start, start[:-1] + bytes([start[-1] + 1])


def spellings(path: Path) -> list[str]:
    """The names under which a path that a user typed may be stored: as it stands, and with its links followed."""
    plain, as_typed = Path(os.path.normpath(path.absolute())), stored_path(path.as_posix())
    names = [plain, plain.parent.resolve() / plain.name, path.resolve(), *[as_typed] * as_typed.is_absolute()]
    return list(dict.fromkeys(map(str, names)))
