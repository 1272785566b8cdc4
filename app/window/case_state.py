"""What the window knows about an open case and its gallery, apart from any widget."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from app.indexing_process import ChangeModel, IndexFolders, IndexingProcess, Order
from app.window.jobs import Worker
from faim_core.case.case import Case
from faim_core.case.methods.overview import Changes
from faim_core.case.records.settings import Filter
from faim_core.case.records.status import CameraStatus, SourceStatus, Status

RELOAD_EVERY = 1000  # milliseconds, while indexing
POLL_EVERY = 1000  # milliseconds
READ_ONLY = "This case is read-only. You can browse it, reopen its searches, verify it and report on it."
REFUSED = "This case is read-only, and that would be logged in it. Work on a copy of it."

Coverage = dict[tuple[str | None, str | None], int]  # as `Case.coverage` gives it


class Contents(NamedTuple):
    status: Status
    coverage: Coverage


class CaseState(QObject):
    """It reads the case in the background, and watches for what any program does to it."""

    gallery_changed = Signal(object)  # the numbers of the crops that pass the gallery's filter
    contents_changed = Signal(object)  # a Contents
    log_grew = Signal()  # verdicts, searches, times or paths may have changed
    erased = Signal()  # every picture and name that was read before must leave the screen
    indexing_changed = Signal()
    said = Signal(str)  # news for the top of the window
    failed = Signal(str)

    def __init__(self, case: Case, changes: Changes, parent: QObject) -> None:
        """`changes` must have been read before anything else."""
        super().__init__(parent)
        self.case = case
        self.read_only = case.read_only
        self.changes = changes
        self.only = Filter()
        self.status: Status | None = None  # until it has been read
        self.indexing: IndexingProcess | None = None
        self.unfinished: Order | None = None  # what was under way when it was cancelled or failed
        self.must_reload = False
        self.unreachable = False
        self.workers: list[Worker] = []
        self.indexer = self.worker()
        self.indexer.progressed.connect(self.reload_soon)
        self.lister = self.worker()
        self.watcher = Worker(self)
        self.watcher.failed.connect(self.lose_touch)
        self.workers.append(self.watcher)
        self.reload_timer = QTimer(self, singleShot=True, interval=RELOAD_EVERY)
        self.reload_timer.timeout.connect(lambda: self.reload_soon() if self.lister.busy else self.reload())
        self.poll_timer = QTimer(self, interval=POLL_EVERY)
        self.poll_timer.timeout.connect(lambda: None if self.watcher.busy else self.poll())
        self.poll_timer.start()

    @property
    def sources(self) -> tuple[SourceStatus, ...]:
        return self.status.sources if self.status else ()

    @property
    def cameras(self) -> dict[str, CameraStatus]:
        """Those with a name, by it."""
        return {camera.name: camera for camera in (self.status.cameras if self.status else ()) if camera.name}

    def worker(self) -> Worker:
        """A worker that reports its failures to the window, and ends when the case is closed."""
        worker = Worker(self)
        worker.failed.connect(self.failed)
        self.workers.append(worker)
        return worker

    def may_write(self) -> bool:
        """If not, the user is told why."""
        if self.read_only:
            self.failed.emit(REFUSED)
        return not self.read_only

    def limit(self, only: Filter) -> None:
        self.only = only
        self.reload()

    def reload(self) -> None:
        """The crops come first, since counting takes longer."""
        only = self.only

        def show_crops(numbers: list[int]) -> None:
            self.gallery_changed.emit(numbers)
            self.lister.submit(lambda _: Contents(self.case.status(), self.case.coverage()), show_contents)

        def show_contents(contents: Contents) -> None:
            self.status = contents.status
            self.contents_changed.emit(contents)

        def lift_limits() -> None:
            """They may name a source or camera that has been moved, merged or erased."""
            if only != Filter():
                self.limit(Filter())

        self.lister.submit(lambda _: self.case.gallery(only), show_crops, lift_limits)

    def reload_soon(self) -> None:
        """A timer, so that the last batches before a pause are shown too."""
        if not self.reload_timer.isActive():
            self.reload_timer.start()

    def poll(self) -> None:
        self.watcher.submit(lambda _: self.case.changes(), self.follow)

    def catch_up(self) -> None:
        """Read everything again now. Not all that the window's own work changes is in the log."""
        self.must_reload = True
        self.poll()

    def follow(self, now: Changes) -> None:
        before = self.changes
        forced = self.must_reload or self.unreachable
        self.changes = now
        self.must_reload = False
        self.unreachable = False
        if now.erasures != before.erasures:
            self.erased.emit()
        if forced or now.gallery != before.gallery:
            self.reload()
        if forced or now.entries != before.entries:
            self.log_grew.emit()

    def lose_touch(self, problem: str) -> None:
        """Say it once, and not at every poll."""
        if not self.unreachable:
            self.failed.emit(problem)
        self.unreachable = True

    def start_indexing(self, order: Order) -> None:
        if not self.may_write():
            return
        if self.indexing:
            self.failed.emit("Crops are being indexed. Wait for that, or cancel it first.")
            return
        self.unfinished = order
        self.indexing = IndexingProcess(self.case.folder, order)
        self.indexer.submit(self.indexing.run, self.finish_indexing, self.end_indexing)
        self.indexing_changed.emit()

    def refresh_sources(self) -> None:
        online = tuple(Path(source.path) for source in self.sources if source.online)
        if online:
            self.start_indexing(IndexFolders(online))

    def finish_indexing(self, _: None) -> None:
        if isinstance(self.unfinished, ChangeModel):
            self.said.emit("The case uses that model now.")
        self.unfinished = None
        self.end_indexing()

    def end_indexing(self) -> None:
        self.indexing = None
        self.reload_timer.stop()
        self.indexing_changed.emit()
        self.catch_up()

    def stop(self) -> None:
        """Verdicts and confirmed changes go on in the background. All else is cancelled."""
        self.reload_timer.stop()
        self.poll_timer.stop()
        if self.indexing:
            self.indexing.abandon()
        for worker in self.workers:
            worker.stop()

    def wait(self) -> None:
        """Any thread may call this, after `stop`."""
        for worker in self.workers:
            worker.wait()
