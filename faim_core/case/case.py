"""Creating and opening a case, and reading what it holds."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.browsing import Filter
from faim_core.case.clocks import Clock, cameras, read_clocks
from faim_core.case.paths import below
from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.intake.decode import UnreadableImageError, decode, read_bytes
from faim_core.model.embedder import Embedder, make_embedder
from faim_core.model.file import ModelFile

DATABASE = "case.db"
# A standing person's crop is tall. A wide picture of some size is a whole frame, in which no one would be found.
WHOLE_FRAMES = "SELECT path FROM gallery WHERE width >= height AND width >= 320 ORDER BY path"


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


def read_crops(db: Database, ids: Iterable[int]) -> dict[int, Crop]:
    sql = """SELECT id, path, sha256, width, height, reliability, camera, time
        FROM gallery WHERE id IN (SELECT value FROM json_each(?))"""
    rows = db.execute(sql, [json.dumps(list(ids))])
    clocks = read_clocks(db)
    return {
        id: Crop(
            id,
            Path(os.fsdecode(path)),
            sha256,
            width,
            height,
            reliability,
            camera,
            clocks.get(camera, Clock()).correct(time),
        )
        for id, path, sha256, width, height, reliability, camera, time in rows
    }


def model_path(folder: Path, sha256: str) -> Path:
    return folder / f"model-{sha256[:12]}.safetensors"


def keep_model(model: Path, folder: Path) -> str:
    """Copy a model into a case, and return its hash."""
    sha256 = hashlib.sha256(data := model.read_bytes()).hexdigest()
    with replacing(model_path(folder, sha256)) as copy:
        copy.write(data)
    return sha256


class Case:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if not (self.folder / DATABASE).is_file():
            raise FaimError(f"There is no case at {folder}. Check the path, or create a new case there.")
        self.about = store.open_store(self.folder / DATABASE)
        self.model = ModelFile.open(model_path(self.folder, self.about["model"]))

    @staticmethod
    def create(folder: Path, purpose: str, model: Path, reference: str = "") -> Case:
        """The case keeps its own copy of the model, so that its features can always be made again."""
        if not purpose.strip():
            raise FaimError("The purpose is empty. Say why this case exists.")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FaimError(f"{folder} already exists and is not an empty folder. Choose a new name for the case.")
        ModelFile.open(model)
        texts = {"purpose": purpose, "reference": reference}
        about = {name: os.fsencode(text).decode(errors="replace") for name, text in texts.items()}
        partial = folder.resolve() / "partial.db"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)
            about["model"] = keep_model(model, folder)
            store.create(partial)
            with store.connect(partial) as db, store.transaction(db):
                db.conn.executemany("INSERT INTO about VALUES (?, ?)", about.items())
                log.append(db, "creation", about)
            partial.rename(folder / DATABASE)
        except (OSError, FaimError) as error:
            for path in [*folder.glob("model-*"), *folder.glob("partial.db*")]:
                path.unlink()
            raise FaimError(
                f"Cannot create {folder}: {getattr(error, 'strerror', error)}. Choose another place."
            ) from error
        return Case(folder)

    def connect(self) -> AbstractContextManager[Database]:
        return store.connect(self.folder / DATABASE)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the right to change the gallery. The system frees it if the process dies."""
        try:
            held = FileLock(self.folder / "write.lock", mode=0o600).acquire(timeout=0)
        except Timeout as error:
            raise FaimError(f"{self.folder} is being changed elsewhere. Wait for that to finish.") from error
        with held:
            with self.connect() as db:
                self.check_model(db)
            yield

    def embedder(self, crops: int, runtime: str = "auto") -> Embedder:
        if self.model.sha256() != self.about["model"]:
            raise FaimError(f"{self.model.path} is not the model that this case was made with. Put that one back.")
        return make_embedder(self.model, crops, runtime)

    def check_model(self, db: Database) -> None:
        """Features of two models must never meet."""
        if db.execute("SELECT value FROM about WHERE name = 'model'").fetchone()[0] != self.about["model"]:
            raise FaimError("This case has been given another model meanwhile. Close it and open it again.")

    def crop_ids(self) -> list[int]:
        with self.connect() as db:
            return Filter().crop_ids(db)

    def crops(self, ids: Iterable[int]) -> dict[int, Crop]:
        with self.connect() as db:
            return read_crops(db, ids)

    def thumbnails(self, ids: Iterable[int]) -> dict[int, bytes]:
        sql = "SELECT crop, thumbnail FROM contents WHERE crop IN (SELECT value FROM json_each(?))"
        with self.connect() as db:
            return dict(db.execute(sql, [json.dumps(list(ids))]))

    def original(self, path: Path, sha256: str) -> bytes | None:
        """A crop's file, wherever it is now, or its thumbnail if the file is out of reach or was altered."""
        with self.connect() as db:
            moved = db.execute("SELECT path FROM gallery WHERE sha256 = ?", [sha256]).fetchone()
            kept = db.execute(
                "SELECT thumbnail FROM contents JOIN crops ON crop = id WHERE sha256 = ?", [sha256]
            ).fetchone()
        with suppress(UnreadableImageError):
            data = read_bytes(Path(os.fsdecode(moved[0])) if moved else path)
            if hashlib.sha256(data).hexdigest() == sha256:
                return data
        return kept[0] if kept else None

    def picture(self, path: Path, sha256: str) -> np.ndarray | None:
        return decode(data) if (data := self.original(path, sha256)) else None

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
                    "found": db.execute(count, below(path)).fetchone()[0],
                    "online": Path(path).is_dir(),
                }
                for path in [os.fsdecode(path) for (path,) in db.execute("SELECT path FROM sources ORDER BY path")]
            ]
            frames = [os.fsdecode(path) for (path,) in db.execute(WHOLE_FRAMES)]
            seen_by, erased = cameras(db), db.execute("SELECT count(*) FROM erased").fetchone()[0]
        return {
            "found": found,
            "indexed": indexed,
            "duplicates": readable - indexed,
            "skipped": [{"path": os.fsdecode(path), "reason": reason} for path, reason in skipped],
            "whole_frames": frames,
            "erased": erased,
            "cameras": seen_by,
            "purpose": self.about["purpose"],
            "reference": self.about["reference"],
            "sources": sources,
            "model": {"sha256": self.about["model"], "card": self.model.card},
        }
