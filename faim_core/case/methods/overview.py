"""What a case holds, in counts."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from faim_core.case.methods.base import CaseBase
from faim_core.case.records import crops, status
from faim_core.case.records.events import REVIEWING, Erasure
from faim_core.case.store import log as log_rows
from faim_core.case.store import state

if TYPE_CHECKING:
    pass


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
            return Changes(entries, log_rows.count(db, Erasure.action), entries - reviewing)

    def coverage(self) -> dict[tuple[str | None, str | None], int]:
        """How many crops each camera has on each day. None stands for an unknown camera or day."""
        with self._files.reading() as db:
            return crops.coverage(db)
