"""How slow work says how far it is, and learns that it should stop."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from faim_core.errors import FaimError

Item = TypeVar("Item")
REPORT_EVERY = 256  # items


class Cancelled(FaimError):
    """The job was cancelled before it changed what the case shows."""


class Progress(NamedTuple):
    stage: str
    done: int = 0
    total: int = 0  # 0 when it is not known


class Flag(Protocol):
    """An event of `threading` or of `multiprocessing`."""

    def set(self) -> None: ...
    def is_set(self) -> bool: ...


class Job:
    """Give one to any slow method of `Case`. `on_progress` is called on the thread that does the work."""

    def __init__(self, on_progress: Callable[[Progress], object] | None = None, flag: Flag | None = None) -> None:
        self.on_progress = on_progress
        self.flag = flag or threading.Event()

    def cancel(self) -> None:
        """Any thread may call this."""
        self.flag.set()

    @property
    def cancelled(self) -> bool:
        return self.flag.is_set()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self.on_progress:
            self.on_progress(Progress(stage, done, total))

    def step(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Report progress at a point where the work can safely stop."""
        self.report(stage, done, total)
        if self.cancelled:
            raise Cancelled("It was cancelled.")

    def each(self, stage: str, items: Iterable[Item], total: int = 0) -> Iterator[Item]:
        """The items, with a `step` now and then."""
        for done, item in enumerate(items):
            if done % REPORT_EVERY == 0:
                self.step(stage, done, total)
            yield item
