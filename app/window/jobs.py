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
    """Runs jobs in turn on one thread. A newer job cancels the older ones, unless the worker is `thorough`."""

    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject, thorough: bool = False) -> None:
        super().__init__(parent)
        self.pool, self.thorough = ThreadPoolExecutor(1, "faim-worker"), thorough
        self.wanted: set[Future[Any]] = set()
        self.closed = False
        self._finished.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.wanted)

    def submit(self, job: Callable[[], Result], then: Callable[[Result], object] = lambda _: None) -> None:
        if self.closed:
            return
        if not self.thorough:
            self.forget()
        self.wanted.add(future := self.pool.submit(job))
        future.add_done_callback(lambda done: self._finished.emit(done, then))

    def forget(self) -> None:
        for future in self.wanted if not self.thorough else ():
            future.cancel()
        self.wanted = set()

    def deliver(self, future: Future[Any], then: Callable[[Any], object]) -> None:
        if future not in self.wanted:
            return
        self.wanted.remove(future)
        if error := future.exception():
            if not isinstance(error, FaimError | OSError):
                logging.getLogger(__name__).error("A job failed", exc_info=error)
            self.failed.emit(explain(error))
        else:
            then(future.result())

    def close(self) -> None:
        """Wait for the job that is running, or for all if thorough, and drop their outcomes."""
        self.closed = True
        self.forget()
        self.pool.shutdown()
