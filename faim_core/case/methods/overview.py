"""What a case holds, in counts."""

from __future__ import annotations

from typing import NamedTuple

from faim_core.case.methods.base import CaseBase
from faim_core.case.records import log, status
from faim_core.case.records.coverage import CameraCoverage, by_day, by_hour
from faim_core.case.records.events import REVIEWING
from faim_core.case.store import log as log_rows
from faim_core.case.store import state


class Changes(NamedTuple):
    """Counts that only grow. Compare two readings to learn what any program has done to the case between them."""

    entries: int
    erasures: int
    gallery: int  # entries that may have changed crops, their places or their times


class OverviewMethods(CaseBase):
    def status(self) -> status.Status:
        with self._files.reading() as db:
            return status.read_status(self._files, db)

    def changes(self) -> Changes:
        with self._files.reading() as db:
            entries = state.read(db).entries
            reviewing = sum(log_rows.count(db, kind.action) for kind in REVIEWING)
            return Changes(entries, log.count_erasures(db), entries - reviewing)

    def coverage(self) -> dict[tuple[str | None, str | None], int]:
        """How many crops each camera has on each day, whole frames apart. None stands for an unknown camera or day."""
        with self._files.reading() as db:
            return by_day(db)

    def hourly_coverage(self) -> list[CameraCoverage]:
        """For each camera, its crops by the hour, and how many have no time or are whole frames."""
        with self._files.reading() as db:
            return by_hour(db)
