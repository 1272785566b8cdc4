"""A case's folder: its database, its models, and who may read and write them when."""

from __future__ import annotations

import hashlib
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faim_core.case.records import events, log
from faim_core.case.store import connections, schema, state
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.files import replacing

if TYPE_CHECKING:
    from faim_core.case.store.migration import Preview
    from faim_core.model.embedder import Embedder
    from faim_core.model.file import ModelFile

DATABASE = "case.db"
GRAPHS = "graphs"
LOCK_WAIT = 2  # seconds; a search holds the lock for a moment while it stores graphs
MIGRATION_WAIT = 600  # seconds, for another program's migration
MEGABYTE = 10**6


class Busy(FaimError):
    """Another program is changing the gallery."""


def model_path(folder: Path, sha256: str) -> Path:
    return folder / f"model-{sha256[:12]}.safetensors"


def keep_model(model: Path, folder: Path) -> str:
    """Copy a model into a case, and return its hash."""
    data = model.read_bytes()
    sha256 = hashlib.sha256(data).hexdigest()
    with replacing(model_path(folder, sha256)) as copy:
        copy.write(data)
    return sha256


class CaseFolder:
    """Reading never changes a byte. The first writing converts an older format."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / DATABASE
        self.graphs = path / GRAPHS
        self.preview: Preview | None = None
        self.preview_lock = threading.RLock()
        self.format = 0
        self.read_format()

    def read_format(self) -> None:
        with connections.for_reading(self.database) as db:
            self.format = schema.format_of(db)
            if self.format > schema.FORMAT:
                raise FaimError(f"{self.path} was made by a newer FAIM. Upgrade FAIM to open it.")
            if not self.format:
                raise FaimError(f"{self.database} is not a FAIM case, or has been emptied. Check the path.")
            self.about = state.about(db)
            self.head = state.log_head(db)

    @property
    def is_old(self) -> bool:
        if self.format < schema.FORMAT:
            self.read_format()  # another program may have converted it
        return self.format < schema.FORMAT

    @property
    def read_only(self) -> bool:
        return not connections.is_writable(self.database)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One state of the case, in today's format."""
        if not self.is_old:
            with connections.for_reading(self.database) as db:
                yield db
            return
        from faim_core.case.store.migration import Preview

        with self.preview_lock:
            if self.preview is None or state.log_head(self.preview.db) != self.head:
                self.preview = Preview(self.database, self.old_card())
            with self.preview.attached() as db, connections.snapshot(db):
                yield db

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For a job of several transactions."""
        self.upgrade()
        with connections.for_writing(self.database) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction."""
        with self.connection() as db, connections.transaction(db):
            yield db

    @contextmanager
    def lock(self, wait: float) -> Iterator[None]:
        """The system frees it if the process dies."""
        from filelock import FileLock, Timeout

        try:
            held = FileLock(self.path / "write.lock", mode=0o600).acquire(timeout=wait)
        except Timeout as error:
            raise Busy(f"{self.path} is being changed elsewhere. Wait for that to finish.") from error
        with held:
            yield

    @contextmanager
    def changing(self, wait: float = LOCK_WAIT) -> Iterator[Connection]:
        """Hold the right to change the gallery and its graphs. Searching and marking go on meanwhile."""
        self.upgrade()
        with self.lock(wait), self.connection() as db:
            yield db

    def upgrade(self) -> None:
        """Make sure that the case can be written, and is in today's format."""
        if self.read_only:
            raise FaimError(f"{self.path} is read-only, and this would be logged in it. Work on a copy of it.")
        deadline = time.monotonic() + MIGRATION_WAIT
        while self.is_old:
            with ExitStack() as stack:
                if time.monotonic() < deadline:
                    stack.enter_context(suppress(Busy))
                with self.lock(wait=0.2):
                    if self.is_old:
                        self.migrate()

    def migrate(self) -> None:
        from faim_core.case.records.legacy import clocks_in_log
        from faim_core.case.store.migration import migrating

        with connections.for_writing(self.database) as db:
            if megabytes := self.room_lacking(3 * connections.bytes_in_use(db)):
                raise FaimError(
                    f"{self.path} must be converted from format {self.format} before it can be changed, which needs "
                    f"{megabytes:,} MB more room on its disk. Free that much."
                )
            with migrating(db, self.path, self.old_card()):
                rounded = self.format == 1
                log.append(db, events.Migration(self.format, schema.FORMAT, rounded, clocks_in_log(db)))
            self.preview = None
            self.drop_graphs()
            with suppress(FaimError), connections.explained(self.database):  # this only gives back room
                connections.rewrite(db, self.path)

    def old_card(self) -> dict[str, Any]:
        """Older formats kept the model's card in its file alone."""
        try:
            return dict(self.model(self.about["model"]).card)
        except FaimError:
            return {"name": "unknown"}

    def room_lacking(self, needed: int) -> int:
        """How many more megabytes the case's disk needs, to hold so many more bytes."""
        shortfall = needed - shutil.disk_usage(self.path).free
        return shortfall // MEGABYTE + 1 if shortfall > 0 else 0

    def drop_graphs(self) -> None:
        if self.graphs.exists():
            shutil.rmtree(self.graphs)

    def model_is_sound(self, sha256: str) -> bool:
        with suppress(OSError), model_path(self.path, sha256).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
        return False

    def model(self, sha256: str) -> ModelFile:
        """The case's copy of a model, once its hash has been checked."""
        from faim_core.model.file import ModelFile

        path = model_path(self.path, sha256)
        if not self.model_is_sound(sha256):
            raise FaimError(
                f"{path} is missing, or is not the model that this case was made with. "
                "Give the case that model again, or another."
            )
        return ModelFile.open(path)

    def embedder(self, sha256: str, crops: int, runtime: str = "auto") -> tuple[ModelFile, Embedder]:
        from faim_core.model.embedder import make_embedder

        model = self.model(sha256)
        return model, make_embedder(model, crops, runtime)
