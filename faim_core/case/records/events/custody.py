"""Log entries for what leaves a case: exports and erasures."""

from __future__ import annotations

from typing import Self

from msgspec.structs import replace

from faim_core.case.records.erased import Erased
from faim_core.case.records.events.base import Event


class Export(Event, frozen=True):
    action = "export"
    report: str  # its hash. For originals, that of their list
    format: str  # "pdf", "html", "csv" or "originals"
    masked: bool
    subject: int | None = None
    originals: int = 0  # how many were copied
    left_out: int = 0  # and how many were offline or altered


class Erasure(Event, frozen=True, omit_defaults=True):
    action = "erasure"
    reason: str
    hashes: tuple[str, ...]  # of files, or the keys of single crops
    files: int
    crops: int
    amended_entries: int
    found_edited: tuple[int, ...] = ()  # amended entries that were already not as written

    def without(self, erased: Erased) -> Self:
        return replace(self, reason=erased.text(self.reason))
