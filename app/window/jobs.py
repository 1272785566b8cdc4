"""Running the core's jobs off the window's thread."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from app.window.remedies import for_window
from app.wording import explain
from faim_core.errors import FaimError
from faim_core.jobs import Cancelled, Job

Outcome = TypeVar("Outcome")
Work = Callable[[Job], Outcome]


def ignore(*_: object) -> None:
    """The callback of a request whose outcome nobody needs."""


@dataclass(eq=False)
class Request:
    """One piece of work. `then` gets its outcome; `otherwise` is called if it fails or is cancelled."""

    then: Callable[[Any], object]
    otherwise: Callable[[], object]
    replaceable: bool  # a newer replaceable request drops it
    essential: bool  # it is finished even if the window closes
    job: Job = field(default_factory=Job)


class Worker(QObject):
    """Runs requests in turn on one thread, and calls back on the window's."""

    progressed = Signal(object)  # a Progress
    failed = Signal(str)
    cancelled = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pool = ThreadPoolExecutor(1, "faim-worker")
        self.requests: list[Request] = []  # whose outcomes are awaited, oldest first
        self.closed = False
        self._finished.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.requests)

    def submit(
        self,
        work: Work[Outcome],
        then: Callable[[Outcome], object] = ignore,
        otherwise: Callable[[], object] = ignore,
    ) -> None:
        """For work of which only the newest counts. Earlier submitted work is cancelled, and never calls back."""
        self.drop_replaceable()
        self.start(work, Request(then, otherwise, replaceable=True, essential=False))

    def enqueue(
        self,
        work: Work[Outcome],
        then: Callable[[Outcome], object] = ignore,
        otherwise: Callable[[], object] = ignore,
        essential: bool = True,
    ) -> None:
        """For work that nothing later replaces, such as logging a verdict."""
        self.start(work, Request(then, otherwise, replaceable=False, essential=essential))

    def start(self, work: Work[Any], request: Request) -> None:
        def run() -> object:
            if request.job.cancelled:
                raise Cancelled("It was cancelled.")
            return work(request.job)

        if self.closed:
            return
        request.job.on_progress = self.progressed.emit
        self.requests.append(request)
        self.pool.submit(run).add_done_callback(lambda future: self._finished.emit(request, future))

    def cancel_current(self) -> None:
        """Ask the running job to stop. If it is too late for that, its outcome arrives as usual."""
        if self.requests:
            self.requests[0].job.cancel()

    def detach(self) -> None:
        """Let the replaceable work finish, though its outcome is no longer wanted."""
        for request in self.requests:
            if request.replaceable:
                request.replaceable = False
                request.then = ignore
                request.otherwise = ignore

    def drop_replaceable(self) -> None:
        for request in self.requests:
            if request.replaceable:
                request.job.cancel()
        self.requests = [request for request in self.requests if not request.replaceable]

    def deliver(self, request: Request, future: Future[Any]) -> None:
        if request not in self.requests:
            return
        self.requests.remove(request)
        error = future.exception()
        if error is None:
            request.then(future.result())
            return
        request.otherwise()
        if isinstance(error, Cancelled):
            self.cancelled.emit()
            return
        if not isinstance(error, FaimError | OSError):
            logging.getLogger(__name__).error("A job failed", exc_info=error)
        self.failed.emit(for_window(explain(error)))

    def stop(self) -> None:
        """Cancel all but the essential work. Nothing calls back after this, but a failure of that work is said."""
        self.closed = True
        for request in self.requests:
            request.then = ignore
            request.otherwise = ignore
            if not request.essential:
                request.job.cancel()
        self.requests = [request for request in self.requests if request.essential]

    def wait(self) -> None:
        """Any thread may call this, after `stop`. It returns when the worker's thread has ended."""
        self.pool.shutdown()

    def close(self) -> None:
        self.stop()
        self.wait()
