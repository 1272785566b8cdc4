"""What the window knows about an open case, apart from any widget."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from app.window.jobs import Worker
from faim_core.case.case import Case, Crop
from faim_core.case.query import Settings

if TYPE_CHECKING:
    from faim_core.case.searching import Search, Searcher

PAGE = 30
RELOAD_EVERY = 1.5  # seconds, while indexing


@dataclass
class Contents:
    ids: list[int]
    status: dict[str, Any]


class Session(QObject):
    contents_changed = Signal(object)
    progressed = Signal(object)
    indexing_ended = Signal(bool)  # whether it was cancelled
    search_started = Signal()
    search_ended = Signal(object)  # a Search, or None if it failed
    pictures_read = Signal(object)
    failed = Signal(str)

    def __init__(self, case: Case, parent: QObject) -> None:
        super().__init__(parent)
        self.case = case
        self.query: list[Path | Crop] = []
        self.clothes, self.method, self.top = "any", "kr", PAGE
        self.cancelled, self.reloaded_at = Event(), 0.0
        self.workers = self.indexer, self.finder, self.lister, self.reader = [Worker(self) for _ in range(4)]
        self.indexer.failed.connect(lambda: self.end_indexing())
        self.finder.failed.connect(lambda: self.search_ended.emit(None))
        for worker in self.workers:
            worker.failed.connect(self.failed)
        self.progressed.connect(self.reload_now_and_then)
        self.finder.submit(lambda: self.searcher.warm_up())

    @cached_property
    def searcher(self) -> Searcher:
        from faim_core.case.searching import Searcher  # the matcher is slow to load, so the finder's thread does it

        return Searcher(self.case)

    def reload(self) -> None:
        self.reloaded_at = monotonic()
        self.lister.submit(lambda: Contents(self.case.crop_ids(), self.case.status()), self.contents_changed.emit)

    def reload_now_and_then(self) -> None:
        if monotonic() - self.reloaded_at > RELOAD_EVERY and not self.lister.busy:
            self.reload()

    def index(self, folders: list[Path]) -> None:
        def job() -> None:
            from faim_core.case.indexing import index

            index(self.case, folders, self.progressed.emit, self.cancelled)

        self.cancelled.clear()
        self.indexer.submit(job, lambda _: self.end_indexing())
        self.reload()

    def end_indexing(self) -> None:
        self.indexing_ended.emit(self.cancelled.is_set())
        self.reload()

    def search(self, query: list[Path | Crop] | None = None, top: int = PAGE) -> None:
        """Search with a new query, or again with the current one."""
        self.query, self.top = query or self.query, top
        if self.query:
            query, settings = self.query, Settings(self.top, self.method, self.clothes)
            self.search_started.emit()
            self.finder.submit(lambda: self.searcher.search(query, settings), self.search_ended.emit)

    def read_pictures(self, search: Search, rows: set[int]) -> None:
        def job() -> dict[int, np.ndarray | None]:
            return {crop.id: self.case.picture(crop.path, crop.sha256) for crop in (search.crops[row] for row in rows)}

        self.reader.submit(job, self.pictures_read.emit)

    def close(self) -> None:
        self.cancelled.set()
        for worker in self.workers:
            worker.close()
