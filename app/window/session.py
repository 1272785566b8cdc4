"""What the window knows about an open case and its gallery, apart from any widget."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.indexing_process import IndexingProcess, Order
from app.window.jobs import Worker
from faim_core.case.browsing import Filter, coverage
from faim_core.case.case import Case

RELOAD_EVERY = 1000  # milliseconds, while indexing


@dataclass
class Contents:
    status: dict[str, Any]
    coverage: dict[tuple[str | None, str | None], int]


class Session(QObject):
    gallery_changed = Signal(object)  # the ids that pass the gallery's filter
    contents_changed = Signal(object)
    indexing_changed = Signal()
    progressed = Signal(str, int, int)  # stage, files done, files in all
    failed = Signal(str)

    def __init__(self, case: Case, parent: QObject) -> None:
        super().__init__(parent)
        self.case, self.only = case, Filter()
        self.status: dict[str, Any] = {"sources": [], "cameras": [], "skipped": [], "indexed": 0}
        self.indexing: IndexingProcess | None = None
        self.unfinished: Order | None = None  # what was being indexed when it was cancelled or failed
        self.workers: list[Worker] = []
        self.follower, self.lister = self.worker(), self.worker()
        self.follower.failed.connect(lambda: self.end_indexing(finished=False))
        self.reminder = QTimer(self, singleShot=True, interval=RELOAD_EVERY)
        self.reminder.timeout.connect(lambda: self.reload_soon() if self.lister.busy else self.reload())
        self.progressed.connect(self.reload_soon)

    def worker(self, thorough: bool = False) -> Worker:
        """A worker that reports its failures to the window, and ends with the session."""
        self.workers.append(worker := Worker(self, thorough))
        worker.failed.connect(self.failed)
        return worker

    def reload(self, only: Filter | None = None) -> None:
        self.only = only = only or self.only

        def list_ids() -> list[int]:
            with self.case.connect() as db:
                return only.crop_ids(db)

        def count() -> Contents:
            with self.case.connect() as db:
                return Contents(self.case.status(), coverage(db))

        def show_ids(ids: list[int]) -> None:
            self.gallery_changed.emit(ids)
            self.lister.submit(count, show_contents)  # second, since it takes longer

        def show_contents(contents: Contents) -> None:
            self.status = contents.status
            self.contents_changed.emit(contents)

        self.lister.submit(list_ids, show_ids)

    def reload_soon(self) -> None:
        """A timer, so that the last batches before a pause are shown too."""
        if not self.reminder.isActive():
            self.reminder.start()

    def index(self, order: Order) -> None:
        if self.indexing:
            self.failed.emit("A folder is being indexed. Wait for it, or cancel it first.")
            return
        self.unfinished, self.indexing = order, (process := IndexingProcess(self.case.folder, order))
        self.follower.submit(
            lambda: process.follow(self.progressed.emit), lambda _: self.end_indexing(not process.cancel.is_set())
        )
        self.indexing_changed.emit()

    def refresh(self) -> None:
        if online := tuple(Path(source["path"]) for source in self.status["sources"] if source["online"]):
            self.index(Order(online))

    def end_indexing(self, finished: bool) -> None:
        self.indexing, self.unfinished = None, None if finished else self.unfinished
        self.reminder.stop()
        self.indexing_changed.emit()
        self.reload()

    def close(self) -> None:
        self.reminder.stop()
        if self.indexing:
            self.indexing.kill()
        for worker in self.workers:
            worker.close()
