"""What a user means by a path. A path can have stood for several files, and then FAIM does not guess."""

from __future__ import annotations

from collections.abc import Iterable

from faim_core.case.paths import PathLike
from faim_core.case.records.keys import hash_in
from faim_core.case.store import files
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import hash_file


def indexed_at(db: Connection, names: list[str]) -> set[str]:
    """The hash of the file that the gallery has at a path, which is given by its `spellings`."""
    rows = [files.live_path(db, name) for name in names]
    return {row.sha256 for row in rows if row and row.sha256}


def on_disk_at(path: PathLike) -> set[str]:
    sha256 = hash_file(str(path))
    return {sha256} if sha256 else set()


def logged_at(mentions: Iterable[tuple[str, str | None]], names: list[str]) -> set[str]:
    return {hash_in(key) for key, path in mentions if path in names}


def only_one(path: PathLike, hashes: set[str], outcome: str) -> str | None:
    if len(hashes) > 1:
        raise FaimError(
            f"{path} has stood for more than one picture, so {outcome}. "
            f"Give the key of the one that you mean: {' or '.join(sorted(hashes)[:5])}."
        )
    return min(hashes, default=None)
