"""Creating and opening a case, and reading what it holds."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock, Timeout
from sqlite_utils import Database

from faim_core.case import store
from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, decode, read_bytes
from faim_core.model.file import ModelFile

if TYPE_CHECKING:
    from faim_core.model.embedder import Embedder

DATABASE = "case.db"
MODEL = "model.safetensors"


@dataclass(frozen=True)
class Crop:
    id: int
    path: Path
    sha256: str
    width: int
    height: int
    reliability: float
    camera: str | None
    time: str | None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def read_crops(db: Database, ids: Iterable[int]) -> dict[int, Crop]:
    sql = """SELECT id, path, sha256, width, height, reliability, camera, time
        FROM gallery WHERE id IN (SELECT value FROM json_each(?))"""
    rows = db.execute(sql, [json.dumps(list(ids))])
    return {id: Crop(id, Path(os.fsdecode(path)), *rest) for id, path, *rest in rows}


class Case:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if not (self.folder / DATABASE).is_file():
            raise FaimError(f"There is no case at {folder}. Check the path, or create a new case there.")
        self.about = store.open_store(self.folder / DATABASE)
        self.model = ModelFile.open(self.folder / MODEL)

    @staticmethod
    def create(folder: Path, purpose: str, model: Path) -> Case:
        """The case keeps its own copy of the model, so that its features can always be made again."""
        if not purpose.strip():
            raise FaimError("The purpose is empty. Say why this case exists.")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FaimError(f"{folder} already exists and is not an empty folder. Choose a new name for the case.")
        about = {"purpose": purpose, "created": now(), "model": ModelFile.open(model).sha256()}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)
            shutil.copyfile(model, folder / MODEL)
        except OSError as error:
            raise FaimError(f"Cannot create {folder}: {error.strerror}. Choose another place.") from error
        store.create(folder.resolve() / DATABASE, about)
        return Case(folder)

    def connect(self) -> AbstractContextManager[Database]:
        return store.connect(self.folder / DATABASE)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the right to change the gallery. The system frees it if the process dies."""
        try:
            held = FileLock(self.folder / "write.lock").acquire(timeout=0)
        except Timeout as error:
            raise FaimError(f"{self.folder} is being indexed elsewhere. Wait for that to finish.") from error
        with held:
            yield

    @cached_property
    def embedder(self) -> Embedder:
        from faim_core.model.embedder import Embedder  # torch takes seconds to load

        if self.model.sha256() != self.about["model"]:
            raise FaimError(f"{self.model.path} is not the model that this case was made with. Put that one back.")
        return Embedder(self.model)

    def crop_ids(self) -> list[int]:
        """The gallery, in the order in which it was indexed."""
        with self.connect() as db:
            return [id for (id,) in db.execute("SELECT DISTINCT crop FROM files WHERE crop NOT NULL ORDER BY crop")]

    def crops(self, ids: Iterable[int]) -> dict[int, Crop]:
        with self.connect() as db:
            return read_crops(db, ids)

    def thumbnails(self, ids: Iterable[int]) -> dict[int, bytes]:
        sql = "SELECT crop, thumbnail FROM contents WHERE crop IN (SELECT value FROM json_each(?))"
        with self.connect() as db:
            return dict(db.execute(sql, [json.dumps(list(ids))]))

    def picture(self, crop: Crop) -> np.ndarray:
        """The original's pixels, or the thumbnail's if the original is gone or is no longer what was indexed."""
        with suppress(UnreadableImageError):
            if hashlib.sha256(data := read_bytes(crop.path)).hexdigest() == crop.sha256:
                return decode(data)
        return decode(self.thumbnails([crop.id]).get(crop.id, b""))

    def status(self) -> dict[str, Any]:
        """Every file is accounted for: found = indexed + duplicates + len(skipped)."""
        count = "SELECT count(*) FROM files WHERE path > ? AND path < ?"
        with self.connect() as db, db.atomic():
            found, readable, indexed = db.execute(
                "SELECT count(*), count(crop), count(DISTINCT crop) FROM files"
            ).fetchone()
            skipped = db.execute("SELECT path, reason FROM files WHERE crop IS NULL ORDER BY path").fetchall()
            sources = [
                {
                    "path": path,
                    "found": db.execute(count, store.below(path)).fetchone()[0],
                    "online": Path(path).is_dir(),
                }
                for path in [os.fsdecode(path) for (path,) in db.execute("SELECT path FROM sources ORDER BY path")]
            ]
        return {
            "found": found,
            "indexed": indexed,
            "duplicates": readable - indexed,
            "skipped": [{"path": os.fsdecode(path), "reason": reason} for path, reason in skipped],
            "purpose": self.about["purpose"],
            "sources": sources,
            "model": {"sha256": self.about["model"], "card": self.model.card},
        }
