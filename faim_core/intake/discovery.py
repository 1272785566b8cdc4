"""Finding every file under a folder, and reading and hashing files. None of it needs NumPy, which is slow to load."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from faim_core.errors import FaimError
from faim_core.intake.exclusions import LEFT_OUT, Exclusions
from faim_core.jobs import Job
from faim_core.parallel import ahead, chunks

MAX_BYTES = 100_000_000  # of a file that is read whole
BLOCK = 1 << 20  # bytes that are hashed at a time
HASH_BATCH = 256
BLANK = "it is all one colour"  # a remark on a picture that is indexed all the same
LEAVES_SOURCE = "a link that leads out of the folder; add its target as a source if it belongs to the case"


class UnreadableImageError(FaimError):
    """Its text is the reason alone, to be shown beside the file's name."""


class Found(NamedTuple):
    path: str
    size: int = -1  # in bytes; for what is left out, in files
    modified: int = -1  # it tells whether a file changed, never when a picture was taken
    problem: str | None = None  # set for a file or folder that cannot be looked at, or is left out

    @property
    def is_left_out(self) -> bool:
        return self.problem is not None and self.problem.startswith(LEFT_OUT)


def found_with(path: str, status: os.stat_result) -> Found:
    """The time is in nanoseconds, wrapped to the 64 bits that a store can hold."""
    modified = status.st_mtime_ns
    if modified.bit_length() > 63:
        modified = (modified + 2**63) % 2**64 - 2**63
    return Found(path, status.st_size, modified)


def stamp_of(path: Path) -> tuple[int, int] | None:
    """A file's size and time of change."""
    try:
        found = found_with("", path.stat())
    except (OSError, ValueError):
        return None
    return found.size, found.modified


def leaves(path: str, real_root: str) -> bool:
    return not Path(os.path.realpath(path)).is_relative_to(real_root)


def files_in(entry: os.DirEntry[str]) -> int:
    return sum(len(names) for *_, names in os.walk(entry)) if entry.is_dir(follow_symlinks=False) else 1


def discover(root: Path, exclusions: Exclusions | None = None, apart: Collection[str] = ()) -> Iterator[Found]:
    """Walk in name order. A link is never followed out of `root`, and the folders in `apart` are passed over.

    A folder that is left out is found as one, so that the names in it are never stored.
    """
    real_root = os.path.realpath(root)
    pending = [(str(root), real_root)]
    starts_of_files = exclusions.starts_of_files if exclusions else ()
    while pending:
        folder, real_folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=attrgetter("name"), reverse=True)
        except OSError as error:
            yield Found(folder, problem=f"folder cannot be read: {error.strerror}")
            continue
        folders = []
        while entries:
            entry = entries.pop()  # it keeps its status, which is large, for as long as it lives
            try:
                is_folder = entry.is_dir()
                if is_folder and entry.path in apart:
                    continue
                is_suspect = is_folder or entry.name.startswith(starts_of_files)
                if exclusions and is_suspect and (reason := exclusions.reason(entry)):
                    yield Found(entry.path, size=files_in(entry), problem=reason)
                elif (is_folder or entry.is_symlink()) and leaves(entry.path, real_root):
                    yield Found(entry.path, problem=LEAVES_SOURCE)
                elif not is_folder:
                    yield found_with(entry.path, entry.stat())
                elif (real := os.path.realpath(entry.path)) == str(Path(real_folder, entry.name)):
                    folders.append((entry.path, real))  # a linked folder is walked under its own name
            except OSError as error:
                yield Found(entry.path, problem=f"cannot be read: {error.strerror}")
        pending += reversed(folders)


def regular_size(path: Path | str) -> int:
    """Opening a pipe or a device could wait for ever."""
    status = os.stat(path)  # noqa: PTH116 - making a Path takes as long as reading a crop
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableImageError("not a regular file")
    return status.st_size


def read_bytes(path: Path | str, limit: int = MAX_BYTES) -> bytes:
    try:
        if regular_size(path) > limit:
            raise UnreadableImageError(f"larger than {limit // 10**6:,} MB")
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except OSError as error:
        raise UnreadableImageError(f"cannot be read: {error.strerror}") from error


def hash_file(path: str) -> str | None:
    """Its SHA-256, or None if it cannot be read. A file of any size takes little memory."""
    digest = hashlib.sha256()
    try:
        left = regular_size(path)
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            while left > 0 and (block := file.read(min(left, BLOCK))):
                digest.update(block)
                left -= len(block)
    except (OSError, ValueError, UnreadableImageError):
        return None
    return digest.hexdigest()


def hash_files(paths: Sequence[str], job: Job) -> list[str | None]:
    """Several are read at a time, for the sake of slow disks."""
    hashes: list[str | None] = []
    for batch in ahead(lambda batch: list(map(hash_file, batch)), chunks(paths, HASH_BATCH), workers=3):
        job.step("Checking hashes", len(hashes), len(paths))
        hashes += batch
    return hashes
