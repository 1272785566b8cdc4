"""Slow work, kept off the window's thread."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from app.wording import explain
from faim_core.errors import FaimError

Result = TypeVar("Result")


class Worker(QObject):
    """Runs jobs in turn on one thread. A newer job supersedes the older: only its outcome is delivered."""

    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pool = ThreadPoolExecutor(1, "faim-worker")
        self.latest: Future[Any] | None = None
        self._finished.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.latest is not None

    def submit(self, job: Callable[[], Result], then: Callable[[Result], object] = lambda _: None) -> None:
        self.forget()
        self.latest = self.pool.submit(job)
        self.latest.add_done_callback(lambda future: self._finished.emit(future, then))

    def forget(self) -> None:
        if self.latest:
            self.latest.cancel()
        self.latest = None

    def deliver(self, future: Future[Any], then: Callable[[Any], object]) -> None:
        if future is not self.latest:
            return
        self.latest = None
        if error := future.exception():
            if not isinstance(error, FaimError | OSError):
                logging.getLogger(__name__).error("A job failed", exc_info=error)
            self.failed.emit(explain(error))
        else:
            then(future.result())

    def close(self) -> None:
        """Wait for the job that is running, and drop its outcome."""
        self.forget()
        self.pool.shutdown()
