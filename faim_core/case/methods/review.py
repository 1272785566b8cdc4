"""Subjects, and the verdicts on their candidates."""

from __future__ import annotations

from collections.abc import Iterable

from faim_core.case.methods.base import SubjectName, several
from faim_core.case.methods.searching import SearchMethods, SearchName
from faim_core.case.records import marking, subjects, undoing, verdicts
from faim_core.case.records.events import FramesSplit, VerdictGiven
from faim_core.case.records.marking import CropName
from faim_core.case.records.pages import Listing
from faim_core.case.records.results import QueryRecord
from faim_core.case.records.subjects import SubjectSearches
from faim_core.case.records.verdicts import Verdict
from faim_core.case.search import saved
from faim_core.case.search.query import Reference, Still, open_record, open_reference
from faim_core.case.search.saved import Search


def listing(search: SearchName) -> Listing:
    return Listing(search.id, search.page) if isinstance(search, Search) else Listing(search)


class ReviewMethods(SearchMethods):
    def subjects(self) -> list[verdicts.Subject]:
        with self._files.reading() as db:
            return verdicts.read_subjects(db)

    def subject_searches(self) -> list[SubjectSearches]:
        """Each subject's label and searches. Unlike `subjects`, this reads no results and no verdicts."""
        with self._files.reading() as db:
            return subjects.list_subjects(db)

    def subject_of(self, picture: Reference) -> int | None:
        """The number of a subject whose first or latest search started from that picture, if there is one."""
        with self._files.reading() as db:
            return subjects.subject_pictured_by(db, open_reference(db, picture).key)

    def still(self, picture: QueryRecord) -> Still | None:
        """The case's copy of one of a subject's `pictures`, unless it is damaged or has been erased."""
        with self._files.reading() as db:
            return open_record(db, picture)

    def latest_search(self, subject: SubjectName | None = None) -> int:
        """The number of a subject's last search that has not been undone."""
        with self._files.reading() as db:
            return subjects.find_subject(db, subject).latest_search.id

    def rename_subject(self, subject: SubjectName, name: str) -> None:
        with self._files.writing() as db:
            subjects.rename_subject(db, subject, name)

    def remove_subject(self, subject: SubjectName) -> None:
        """Take a subject without verdicts out of lists and reports. The log keeps its searches."""
        with self._files.writing() as db:
            verdicts.remove_subject(db, subject)

    def mark(
        self,
        crop: CropName,
        verdict: str | None,
        note: str | None = None,
        search: SearchName = None,
        reviewer: str | None = None,
    ) -> VerdictGiven:
        """Give a verdict on the sighting that the search listed with that crop. None withdraws the reviewer's own.

        The reviewer's note on it stays, unless another is given.
        """
        with self._files.writing() as db:
            return marking.mark(db, [(crop, listing(search))], verdict, note, reviewer)[0]

    def mark_several(
        self,
        candidates: Iterable[tuple[CropName, SearchName]],
        verdict: str | None,
        note: str | None = None,
        reviewer: str | None = None,
    ) -> list[VerdictGiven]:
        """Give one verdict on several sightings, as one step to undo. Each is a crop, and the search that listed it."""
        with self._files.writing() as db:
            return marking.mark(db, [(crop, listing(search)) for crop, search in candidates], verdict, note, reviewer)

    def split_off(self, frames: CropName | Iterable[CropName], search: SearchName = None) -> FramesSplit:
        """Make some frames of a listed sighting a candidate of their own, in all of that subject's searches."""
        with self._files.writing() as db:
            return marking.split_off(db, several(frames), listing(search))

    def notes(self, subject: SubjectName | None = None) -> dict[str, str]:
        """This account's notes for a subject, by the crops' keys. They include those that have no verdict."""
        with self._files.reading() as db:
            return verdicts.notes_by(db, subjects.find_subject(db, subject).id, self.reviewer)

    def verdicts(self, subject: SubjectName | None = None) -> list[Verdict]:
        """Those that stand, of every reviewer, for that subject or for all."""
        with self._files.reading() as db:
            return verdicts.current_verdicts(db, None if subject is None else subjects.find_subject(db, subject).id)

    def marked(self, subject: SubjectName | None = None) -> list[Search]:
        """The searches and pages that a subject's verdicts were given on, each with only its marked results."""
        with self._files.reading() as db:
            return saved.open_marked(db, subjects.find_subject(db, subject).id)

    def timeline(self, subject: SubjectName | None = None) -> list[Verdict]:
        """The possible and unsure ones, in the order of corrected time. Those without a time come last."""
        return verdicts.timeline(self.verdicts(subject))

    def undo(self, subject: SubjectName | None = None, expected: undoing.StepName | None = None) -> undoing.Undone:
        """Take back this account's last verdict, split or further search for a subject, or for the one worked on last.

        With `expected`, which is what `mark` or `split_off` returned or a search's number, no other step is taken back.
        """
        with self._files.writing() as db:
            return undoing.undo(db, subject, expected)

    def redo(self, subject: SubjectName | None = None, expected: undoing.StepName | None = None) -> undoing.Undone:
        """Take again the step that this account undid last, unless it has taken another for that subject since."""
        with self._files.writing() as db:
            return undoing.redo(db, subject, expected)
