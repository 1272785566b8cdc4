"""Bringing a case up to date with folders of crops. Each batch is one transaction, so any stop can be resumed."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePath
from threading import Event
from typing import NamedTuple

import numpy as np
from PIL import Image
from sqlite_utils import Database

from faim_core.case import store
from faim_core.case.case import Case
from faim_core.case.gallery import Gallery, pack
from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, decode, read_bytes
from faim_core.intake.discovery import Found, discover
from faim_core.intake.naming import read_origin
from faim_core.model.architecture import Architecture

BATCH = 64
THUMBNAIL = (96, 128)
UPSERT_FILE = """INSERT INTO files VALUES (NULL, ?, ?, ?, (SELECT id FROM crops WHERE sha256 = ?), ?, ?, ?, ?)
    ON CONFLICT (path) DO UPDATE
    SET size = excluded.size, modified = excluded.modified, crop = excluded.crop, reason = excluded.reason"""


class Progress(NamedTuple):
    stage: str  # "Listing files", "Indexing" or "Linking neighbours"
    done: int = 0
    total: int = 0  # 0 when it is not known


@dataclass
class Picture:
    sha256: str
    width: int
    height: int
    pixels: np.ndarray  # at the model's size
    thumbnail: bytes


Read = tuple[Found, Picture | None]


def read(found: Found, architecture: Architecture) -> Read:
    """Hash and decode the same bytes."""
    if found.problem:
        return found, None
    try:
        data = read_bytes(Path(found.path))
    except UnreadableImageError as error:
        return Found(found.path, problem=str(error)), None  # without size and time, the next run tries it again
    try:
        image = decode(data)
    except UnreadableImageError as error:
        return found._replace(problem=str(error)), None
    small, jpeg = Image.fromarray(image), io.BytesIO()
    small.thumbnail(THUMBNAIL)
    small.save(jpeg, "JPEG", quality=80, optimize=True)
    height, width = image.shape[:2]
    return found, Picture(hashlib.sha256(data).hexdigest(), width, height, architecture.resize(image), jpeg.getvalue())


def read_ahead(files: Sequence[Found], architecture: Architecture) -> Iterator[list[Read]]:
    """Yield batches, decoding the next while the caller works on this one."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        previous: Iterator[Read] = iter(())
        for start in range(0, len(files) + BATCH, BATCH):
            upcoming = pool.map(lambda found: read(found, architecture), files[start : start + BATCH])
            if batch := list(previous):
                yield batch
            previous = upcoming


def file_row(found: Found, picture: Picture | None) -> list[object]:
    camera, time, track = read_origin(PurePath(found.path))
    stamp = [os.fsencode(found.path), found.size, found.modified]
    return [*stamp, picture and picture.sha256, found.problem, camera, time, track and os.fsencode(track)]


def save(case: Case, db: Database, batch: list[Read]) -> None:
    pictures = {picture.sha256: picture for _, picture in batch if picture}
    new = [
        p for p in pictures.values() if not db.execute("SELECT 1 FROM crops WHERE sha256 = ?", [p.sha256]).fetchone()
    ]
    features = case.embedder(np.stack([picture.pixels for picture in new])) if new else None
    with db.atomic():
        for picture, vectors, reliability in zip(new, pack(features), features.reliability) if features else ():
            row = [picture.sha256, picture.width, picture.height, float(reliability)]
            id = db.execute("INSERT INTO crops VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            db.execute("INSERT INTO contents VALUES (?, ?, ?)", [id, vectors, picture.thumbnail])
        db.conn.executemany(UPSERT_FILE, [file_row(found, held) for found, held in batch])


def check(case: Case, folder: Path) -> Path:
    if not folder.is_dir():
        raise FaimError(f"There is no folder at {folder}. Check the path, and that its drive is plugged in.")
    if case.folder.is_relative_to(folder.resolve()):
        raise FaimError(f"The case lies inside {folder}, and sources are only read. Move the case out of it.")
    return folder.resolve()


def survey(db: Database, folder: Path, cancel: Event) -> tuple[list[Found], list[bytes]]:
    """The files that are new or changed, and the stored paths whose files are gone."""
    rows = db.execute("SELECT path, size, modified FROM files WHERE path >= ? AND path < ?", store.below(folder))
    known = {path: (size, modified) for path, size, modified in rows}
    todo, seen = [], 0
    for found in discover(folder):
        if cancel.is_set():
            return [], []
        if found.path == str(folder):
            raise FaimError(f"{folder}: {found.problem}. Check its permissions.")
        seen += 1
        if known.pop(os.fsencode(found.path), None) != (found.size, found.modified) or found.problem:
            todo.append(found)
        if found.problem:  # what lies in a folder that cannot be read is out of sight, not gone
            first, last = store.below(found.path)
            known = {path: stamp for path, stamp in known.items() if not first <= path < last}
    if known and not seen:
        raise FaimError(f"{folder} is empty, but held {len(known)} files before. Check that its drive is plugged in.")
    return todo, list(known)


def index(
    case: Case,
    folders: Sequence[Path],
    report: Callable[[Progress], None] = lambda _: None,
    cancel: Event | None = None,
) -> None:
    """Add or refresh folders. Setting `cancel` stops after the current batch and keeps what is done."""
    cancel = cancel or Event()
    sources = [check(case, folder) for folder in folders]
    with case.writing(), case.connect() as db:
        report(Progress("Listing files"))
        surveys = [survey(db, source, cancel) for source in sources]
        for source in sources:
            db.execute("INSERT OR IGNORE INTO sources VALUES (?)", [os.fsencode(source)])
        todo = list({found.path: found for files, _ in surveys for found in files}.values())
        done = 0
        report(Progress("Indexing", done, len(todo)))
        for batch in read_ahead(todo, case.model.architecture):
            if cancel.is_set():
                break
            save(case, db, batch)
            report(Progress("Indexing", done := done + len(batch), len(todo)))
        if cancel.is_set():
            return
        # Last, so that a file that was only renamed keeps its crop.
        with db.atomic():
            db.conn.executemany("DELETE FROM files WHERE path = ?", [[path] for _, gone in surveys for path in gone])
            db.execute("DELETE FROM crops WHERE NOT EXISTS (SELECT 1 FROM files WHERE crop = crops.id)")
        report(Progress("Linking neighbours"))
        Gallery(case).store()
