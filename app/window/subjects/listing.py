"""The candidates of the open search that have been loaded, a page at a time and within the user's limits."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from app.window.search_request import PAGE
from app.window.subjects.state import SubjectState
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import Result
from faim_core.case.records.settings import Filter
from faim_core.case.search.saved import Search


class Candidate(NamedTuple):
    """A sighting as one search, or one page of it, listed it."""

    search: Search
    result: Result

    @property
    def key(self) -> str:
        return self.result.crop

    @property
    def crop(self) -> Crop:
        return self.search.crops[self.key]

    @property
    def frames(self) -> tuple[str, ...]:
        return self.result.sighting

    def is_same(self, other: Candidate | None) -> bool:
        """Even if its time or path has been corrected between the two."""
        return other is not None and other.search.id == self.search.id and other.key == self.key


def candidates_of(pages: Iterable[Search]) -> list[Candidate]:
    return [Candidate(page, result) for page in pages for result in page.results]


class Listing(QObject):
    """Nothing that it does is logged."""

    changed = Signal()

    def __init__(self, subject: SubjectState) -> None:
        super().__init__(subject)
        self.subject = subject
        self.case = subject.case
        self.search: Search | None = None  # that the pages belong to
        self.only = Filter()
        self.pages: list[Search] = []
        self.is_complete = True  # whether the gallery has no further candidates
        self.marked: list[Search] = []  # wherever the subject's verdicts were given, once `wants_marked` is set
        self.wants_marked = False
        self.loader = subject.state.worker()
        self.reader = subject.state.worker()
        for signal in (subject.started, subject.ended, subject.updated):
            signal.connect(self.follow)
        subject.state.log_grew.connect(self.reread)
        subject.state.erased.connect(self.forget)
        subject.state.contents_changed.connect(self.lift_lost_limits)

    @property
    def candidates(self) -> list[Candidate]:
        return candidates_of(self.pages)

    @property
    def marked_elsewhere(self) -> list[Candidate]:
        """Sightings with a verdict that are not among the loaded candidates."""
        seen = {key for candidate in self.candidates for key in candidate.frames}
        found = []
        for candidate in candidates_of(self.marked) if self.only == Filter() else ():
            if seen.isdisjoint(candidate.frames):
                seen.update(candidate.frames)
                found.append(candidate)
        return found

    def follow(self) -> None:
        """Limits outlast a refinement, but not a change of subject."""
        before = self.search
        self.search = self.subject.search
        if before is self.search:
            return
        if before and self.search and before.id == self.search.id:
            self.pages = [page if page.page else self.search for page in self.pages]
            if self.only == before.settings.only:  # its source or camera may have another name now
                self.only = self.search.settings.only
            self.changed.emit()
            return
        self.marked = []
        if not (before and self.search):
            self.only = self.search.settings.only if self.search else Filter()
        self.limit(self.only)

    def forget(self) -> None:
        self.marked = []
        self.limit(self.only)

    def lift_lost_limits(self) -> None:
        """The user's own may name a source or camera that has been moved, merged or erased since."""
        state = self.subject.state
        sources = [None, *(source.path for source in state.sources)]
        is_lost = self.only.camera not in [None, *state.cameras] or self.only.source not in sources
        if is_lost and self.search and self.only != self.search.settings.only:
            self.limit(Filter())

    def limit(self, only: Filter) -> None:
        self.loader.drop_replaceable()
        self.only = only
        search = self.search
        self.pages = [search] if search and only == search.settings.only else []
        self.is_complete = not search or (bool(self.pages) and not search.may_have_more)
        self.reread()
        if not self.pages:
            self.load_more()
        self.changed.emit()

    def load_more(self) -> None:
        search = self.search
        only = self.only
        seen = [candidate.result for candidate in self.candidates]
        if search and not (self.is_complete or self.loader.busy):
            self.loader.submit(
                lambda job: self.case.browse(search, only=only, after=seen, top=PAGE, job=job), self.add, self.stop
            )
            self.changed.emit()

    def add(self, page: Search) -> None:
        self.pages.append(page)
        self.is_complete = not page.may_have_more
        self.changed.emit()

    def stop(self) -> None:
        """After a failure, scrolling must not try again and again."""
        self.is_complete = True
        self.changed.emit()

    def include_marked(self, wanted: bool) -> None:
        self.wants_marked = wanted
        self.reread()

    def reread(self) -> None:
        """Times, paths and splits may have changed."""
        further = [page for page in self.pages if page.page]
        subject = self.subject.id if self.wants_marked else None

        def work(_: object) -> tuple[list[Search], list[Search]]:
            return list(map(self.case.open_search, further)), self.case.marked(subject) if subject else []

        def show(found: tuple[list[Search], list[Search]]) -> None:
            pages, self.marked = found
            fresh = {page.page: page for page in pages}
            self.pages = [fresh.get(page.page, page) for page in self.pages]
            self.changed.emit()

        self.reader.drop_replaceable()
        if further or subject:
            self.reader.submit(work, show)
