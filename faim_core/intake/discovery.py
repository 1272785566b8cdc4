"""Finding every file under a folder, and hashing files."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from faim_core.intake.decode import UnreadableImageError, read_bytes
from faim_core.parallel import ahead, chunks


class Found(NamedTuple):
    path: str
    size: int = -1
    modified: int = -1  # nanoseconds; it tells whether a file changed, never when a picture was taken
    problem: str | None = None  # set for a file or folder that cannot be looked at


def discover(root: Path) -> Iterator[Found]:
    """Walk in name order. Links are followed, and a folder is entered only once."""
    pending, entered = [str(root)], set()
    while pending:
        folder = pending.pop()
        try:
            if (real := os.path.realpath(folder)) in entered:
                continue
            entered.add(real)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, problem=f"folder cannot be read: {error.strerror}")
            continue
        folders = []
        for entry in entries:
            try:
                if entry.is_dir():
                    folders.append(entry.path)
                else:
                    status = entry.stat()
                    yield Found(entry.path, status.st_size, status.st_mtime_ns)
            except OSError as error:
                yield Found(entry.path, problem=f"cannot be read: {error.strerror}")
        pending += reversed(folders)


def hash_files(paths: Iterable[Path]) -> list[str | None]:
    """Each file's SHA-256, or None if it cannot be read."""

    def hash_file(path: Path) -> str | None:
        try:
            return hashlib.sha256(read_bytes(path)).hexdigest()
        except UnreadableImageError:
            return None

    batches = ahead(lambda batch: list(map(hash_file, batch)), chunks(list(paths), 256), workers=4)
    return [sha256 for batch in batches for sha256 in batch]
