"""The log, and what rests on it: verifying, reporting and erasing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from faim_core.case.methods.base import CaseBase, SubjectName, several
from faim_core.case.paths import PathLike
from faim_core.case.records import log
from faim_core.case.records.events import Event
from faim_core.case.records.marking import CropName
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.records.erasure import ErasureOutcome
    from faim_core.case.records.erasure_plan import ErasurePlan
    from faim_core.case.records.verification import Verification
    from faim_core.case.report.export import ToPdf, Written
    from faim_core.case.report.originals import Exported


class CustodyMethods(CaseBase):
    def log(self) -> list[log.Entry[Event]]:
        with self._files.reading() as db:
            return list(log.entries(db, Event))

    def verify(self, head: str | None = None, job: Job | None = None) -> Verification:
        """`head` is a hash that the log must hold, such as one from an earlier report."""
        from faim_core.case.records.verification import verify

        return verify(self._files, head, job or Job())

    def repair(self, job: Job | None = None) -> int:
        """Make damaged features, thumbnails, cameras, times and sightings again. Return how many crops had damage."""
        from faim_core.case.ingest.upkeep import repair

        return repair(self._files, job or Job())

    def report(
        self,
        out: PathLike,
        subject: SubjectName | None = None,
        show_intermediaries: bool = False,
        to_pdf: ToPdf | None = None,
        job: Job | None = None,
        analyst: str | None = None,
    ) -> Written:
        """On that subject, or on all. The ending of `out` chooses .pdf, .html or .csv.

        `analyst` is who signs it, if not this system account. `to_pdf` converts HTML in place of FAIM's own layout.
        """
        from faim_core.case.report.export import Order, write_report

        return write_report(self._files, out, Order(subject, show_intermediaries, analyst, to_pdf), job or Job())

    def export_originals(
        self, folder: PathLike, subject: SubjectName | None = None, job: Job | None = None
    ) -> Exported:
        """Copy the originals of all possible and unsure sightings into a new or empty folder, with their hashes."""
        from faim_core.case.report.originals import export_originals

        return export_originals(self._files, folder, subject, job or Job())

    def plan_erasure(self, names: CropName | Iterable[CropName], job: Job | None = None) -> ErasurePlan:
        """What erasing those crops, files or folders would take. This changes nothing."""
        from faim_core.case.records.erasure_plan import plan_erasure

        with self._files.reading() as db:
            return plan_erasure(db, several(names), job or Job())

    def erase(
        self, names: ErasurePlan | CropName | Iterable[CropName], reason: str, job: Job | None = None
    ) -> ErasureOutcome:
        """Remove for good all that the case derived from them. Check the outcome's `unfinished`."""
        from faim_core.case.ingest.upkeep import erase
        from faim_core.case.records.erasure_plan import ErasurePlan

        self._files.upgrade()
        plan = names if isinstance(names, ErasurePlan) else self.plan_erasure(names, job)
        return erase(self._files, plan, reason, job or Job())
