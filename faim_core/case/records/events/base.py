"""What every kind of log entry can do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar, NamedTuple, Self

from faim_core.case.records.base import Record
from faim_core.case.records.erased import Erased


class Mention(NamedTuple):
    key: str
    path: str | None = None  # the one that it had then


class Event(Record, frozen=True):
    action: ClassVar[str]
    version: ClassVar[int] = 1  # `legacy.py` reads earlier ones

    def mentions(self) -> Iterator[Mention]:
        return iter(())

    def without(self, erased: Erased) -> Self:
        return self
