"""The subject on the screen, and which of its searches is shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from app.window.case_state import CaseState
from app.window.images import to_image
from app.window.search_request import Beginning, Refinement, Shown
from faim_core.case.case import Case
from faim_core.case.records.settings import Settings
from faim_core.case.records.undoing import StepName
from faim_core.case.records.verdicts import Verdict
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.jobs import Job


class Step(NamedTuple):
    name: StepName
    what: str  # in words
    crops: tuple[str, ...] = ()  # one of each sighting that it concerns


@dataclass
class Steps:
    """What the user has done for one subject in this window. Only the writer's thread changes it."""

    taken: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)

    def take(self, step: Step) -> None:
        self.taken.append(step)
        self.undone.clear()


class Reading(NamedTuple):
    search: Search
    images: list[QImage]  # of the search's pictures
    label: str  # of its subject
    verdicts: list[Verdict]  # of that subject alone
    notes: dict[str, str]  # the user's, by the crops' keys


def read(case: Case, search: Search, shown: Reading | None = None) -> Reading:
    """Call this in a worker. What is as it was in the reading that is `shown` is not decoded again."""
    if shown and search == shown.search:
        search = shown.search
        images = shown.images
    else:
        images = [to_image(still.pixels if still else None) for still in search.images]
    label = next(subject.label for subject in case.subject_searches() if subject.id == search.subject)
    return Reading(search, images, label, case.verdicts(search.subject), case.notes(search.subject))


class SubjectState(QObject):
    started = Signal()  # a search is on its way. If it is another subject's, `reading` is None meanwhile
    ended = Signal()  # `reading` is now the outcome, or None
    updated = Signal()  # the same search, but its times, paths, pictures, verdicts or name may differ
    rereading = Signal()  # all that the writer has finished will be in the next reading

    def __init__(self, state: CaseState) -> None:
        super().__init__(state)
        self.state = state
        self.case = state.case
        self.reading: Reading | None = None
        self.first_clothes = "any"  # that a new subject is sought in
        self.searching = False
        self.wanted: Refinement | None = None
        self.steps: dict[int, Steps] = defaultdict(Steps)  # by subject
        self.changed_meanwhile = False  # whether the log grew while a search was on its way
        self.writer = state.worker()  # one thread, so that the log has the steps in the order in which they were taken
        self.reader = state.worker()
        state.log_grew.connect(self.reread)

    @property
    def search(self) -> Search | None:
        return self.reading.search if self.reading else None

    @property
    def id(self) -> int | None:
        return self.search.subject if self.search else None

    @property
    def query(self) -> list[Still]:
        return list(filter(None, self.search.images)) if self.search else []

    @property
    def settings(self) -> Settings:
        """Those that the controls show: of the search that is on its way, or else of the one that is shown."""
        shown = self.wanted or self.search
        return shown.settings if shown else Settings()

    def begin(self, picture: Shown, name: str = "") -> None:
        if self.state.may_write():
            beginning = Beginning(picture, name, self.first_clothes)
            self.switch(lambda job: beginning.run(self.case, job))

    def open(self, subject: int) -> None:
        self.switch(lambda _: self.case.open_search(self.case.latest_search(subject)))

    def reopen(self, number: int) -> None:
        self.switch(lambda _: self.case.open_search(number))

    def close(self) -> None:
        self.reader.drop_replaceable()
        self.writer.drop_replaceable()
        self.reading = None
        self.end()

    def switch(self, find: Callable[[Job], Search]) -> None:
        """What is shown goes at once, so that it is never taken for another subject's."""
        self.reader.drop_replaceable()
        if self.wanted:
            self.writer.detach()
        self.reading = None
        self.wanted = None
        self.run(find)

    def refine(
        self,
        *,
        add: Shown | None = None,
        remove: Still | None = None,
        reject: Shown | None = None,
        restore_links: bool = False,
        **settings: bool | str,
    ) -> None:
        """Search again for this subject, with what is given changed."""
        if not (self.search and self.state.may_write()):
            return
        request = self.wanted or Refinement(self.search.id, self.search.settings)
        request = replace(request, settings=structs.replace(request.settings, **settings))
        if add:
            request = replace(request, add=(*request.add, add))
        if remove and remove not in request.remove:
            request = replace(request, remove=(*request.remove, remove))
        if reject:
            request = replace(request, reject=(*request.reject, reject.key))
        if restore_links:
            request = replace(request, reject=(), restore_links=True)
        steps = self.steps[self.search.subject]

        def find(job: Job) -> Search:
            search = request.run(self.case, job)
            steps.take(Step(search.id, "the search"))
            return search

        self.wanted = request
        self.run(find)

    def run(self, find: Callable[[Job], Search]) -> None:
        self.searching = True
        self.writer.submit(lambda job: read(self.case, find(job)), self.show, self.end)
        self.started.emit()

    def show(self, reading: Reading) -> None:
        self.reading = reading
        self.end()
        if self.changed_meanwhile or self.reader.busy:
            self.reread()

    def end(self) -> None:
        self.searching = False
        self.wanted = None
        self.ended.emit()

    def reread(self) -> None:
        """Bring the search and its verdicts up to date. Nothing is logged."""
        shown = self.reading
        self.changed_meanwhile = self.writer.busy
        if shown:
            self.rereading.emit()
            self.reader.submit(lambda _: read(self.case, self.case.open_search(shown.search), shown), self.update)

    def update(self, reading: Reading) -> None:
        self.reading = reading
        self.updated.emit()
