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
                entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
        except OSError as error:
            yield Found(folder, problem=f"folder cannot be read: {error.strerror}")
            continue
        folders = []
        while entries:
            entry = entries.pop()  # it keeps its status, which is large, for as long as it lives
            try:
                if entry.is_dir():
                    folders.append(entry.path)
                else:
                    status = entry.stat()
                    yield Found(entry.path, status.st_size, status.st_mtime_ns)
            except OSError as error:
                yield Found(entry.path, problem=f"cannot be read: {error.strerror}")
        pending += reversed(folders)


def hash_file(path: str) -> str | None:
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest()
    except UnreadableImageError:
        return None


def hash_files(paths: Iterable[str]) -> list[str | None]:
    """Each file's SHA-256, or None if it cannot be read. Several are read at a time, for the sake of slow disks."""
    batches = ahead(lambda batch: list(map(hash_file, batch)), chunks(list(paths), 256), workers=3)
    return [sha256 for batch in batches for sha256 in batch]
