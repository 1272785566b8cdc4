"""The subject on the screen: one of its searches, its verdicts, and the steps that the user takes for it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from app.window.case_state import CaseState
from app.window.search_request import SearchRequest, Shown
from app.window.sighting_verdicts import SightingVerdicts, Unconfirmed, verdicts_on
from faim_core.case.case import Case
from faim_core.case.records.events import VerdictGiven
from faim_core.case.records.results import Result
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.records.verdicts import Verdict
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.jobs import Job

PAGE = 30  # results

Step = VerdictGiven | int  # a verdict, or a refinement's number


class Reading(NamedTuple):
    search: Search
    verdicts: list[Verdict]  # of its subject alone


def read(case: Case, search: Search, shown: Search | None = None) -> Reading:
    """Call this in a worker. It decodes the query's pictures, unless the search is the one already `shown`."""
    if shown and search == shown:
        search = shown
    for still in filter(None, search.images):
        _ = still.pixels
    return Reading(search, case.verdicts(search.subject))


class SubjectState(QObject):
    started = Signal(bool)  # whether the results on the screen are to go at once
    ended = Signal()  # `search` is now the outcome, or None
    search_updated = Signal()  # the same search, with other times, paths, warnings or pictures
    verdicts_changed = Signal()

    def __init__(self, state: CaseState) -> None:
        super().__init__(state)
        self.state = state
        self.case = state.case
        self.search: Search | None = None
        self.settings = Settings(top=PAGE)
        self.wanted: SearchRequest | None = None
        self.verdicts: list[Verdict] = []
        self.unconfirmed: list[Unconfirmed] = []
        self.steps: list[Step] = []  # taken here since the subject was opened; only the writer's thread changes it
        self.changed_meanwhile = False  # whether the log grew while a search was on its way
        self.writer = state.worker()  # one thread, so that the log has the steps in the order in which they were taken
        self.reader = state.worker()
        state.log_grew.connect(self.reread)
        if not state.read_only:
            state.worker().submit(lambda _: self.case.warm_up())

    @property
    def query(self) -> list[Still]:
        return list(filter(None, self.search.images)) if self.search else []

    def verdicts_on(self, result: Result) -> SightingVerdicts:
        subject = self.search.subject if self.search else None
        unconfirmed = [each for each in self.unconfirmed if each.subject == subject]
        return verdicts_on(result, self.verdicts, unconfirmed, self.case.reviewer)

    def clear(self, keep_steps: bool = False) -> None:
        self.reader.drop_replaceable()
        self.search = None
        self.wanted = None
        self.verdicts = []
        if not keep_steps:
            self.steps = []
        self.started.emit(True)
        self.verdicts_changed.emit()

    def begin(self, picture: Shown) -> None:
        """Search for a new, unnamed subject. Rejected links and limits belong to the last one, and are dropped."""
        if self.state.may_write():
            self.settings = Settings(PAGE, self.settings.method, self.settings.clothes)
            self.clear()
            self.run(SearchRequest(None, self.settings, add=(picture,)))

    def reopen(self, number: int, subject: int) -> None:
        self.clear(keep_steps=bool(self.search and self.search.subject == subject))
        self.writer.submit(lambda _: read(self.case, self.case.open_search(number)), self.show, self.give_up)

    def refine(
        self,
        *,
        add: Shown | None = None,
        remove: Still | None = None,
        reject: Shown | None = None,
        restore_links: bool = False,
        only: Filter | None = None,
        **settings: int | str,
    ) -> None:
        """Search again, with what is given changed. Before any search, the `settings` are kept for the first."""
        self.settings = structs.replace(self.settings, **settings)
        request = self.wanted or (SearchRequest(self.search.id, self.settings) if self.search else None)
        if not (request and self.state.may_write()):
            return
        request = replace(request, settings=self.settings, only=only or request.only)
        if add:
            request = replace(request, add=(*request.add, add))
        if remove and remove not in request.remove:
            request = replace(request, remove=(*request.remove, remove))
        if reject:
            request = replace(request, reject=(*request.reject, reject.key))
        if restore_links:
            request = replace(request, reject=(), restore_links=True)
        self.started.emit(False)
        self.run(request)

    def run(self, request: SearchRequest) -> None:
        steps = self.steps

        def work(job: Job) -> Reading:
            search = request.run(self.case, job)
            if request.refines:
                steps.append(search.id)
            return read(self.case, search)

        self.wanted = request
        self.writer.submit(work, self.show, self.give_up)

    def show(self, reading: Reading) -> None:
        self.wanted = None
        self.search = reading.search
        self.settings = reading.search.settings
        self.verdicts = reading.verdicts
        self.ended.emit()
        self.verdicts_changed.emit()
        if self.changed_meanwhile or self.reader.busy:
            self.reread()

    def give_up(self) -> None:
        """The controls go back to the search that is still shown."""
        self.wanted = None
        self.settings = self.search.settings if self.search else self.settings
        self.ended.emit()

    def reread(self) -> None:
        """Bring the search and its verdicts up to date. Nothing is logged."""
        shown = self.search
        self.changed_meanwhile = self.writer.busy
        settled = [each for each in self.unconfirmed if each.settled]

        def update(reading: Reading) -> None:
            self.unconfirmed = [each for each in self.unconfirmed if each not in settled]
            self.verdicts = reading.verdicts
            if reading.search is not self.search:
                self.search = reading.search
                self.search_updated.emit()
            self.verdicts_changed.emit()

        if shown:
            self.reader.submit(lambda _: read(self.case, self.case.open_search(shown.id), shown), update)

    def mark(self, search: Search, result: Result, verdict: str | None, note: str) -> None:
        """The verdict shows at once. If it cannot be logged, the window says so and shows what is."""
        if not self.state.may_write():
            return
        steps = self.steps if self.search and self.search.subject == search.subject else []
        given = Unconfirmed(search.subject, result.sighting, verdict, note)

        def settle(_: object = None) -> None:
            given.settled = True
            self.reread()

        self.unconfirmed.append(given)
        self.writer.enqueue(lambda _: steps.append(self.case.mark(result, verdict, note, search)), settle, settle)
        self.verdicts_changed.emit()

    def undo(self) -> None:
        """Take back the last step, if it was taken in this window since the subject was opened."""
        search = self.search
        steps = self.steps

        def work(_: Job) -> Reading | None:
            """Return the search to go back to, if the step was a refinement."""
            if not (search and steps):
                return None
            undone = self.case.undo(search.subject, steps[-1])
            steps.pop()
            return read(self.case, self.case.open_search(undone.search)) if undone.action == "search" else None

        def show(reading: Reading | None) -> None:
            if reading and steps is self.steps and not self.wanted:
                self.show(reading)
            else:
                self.reread()

        self.writer.enqueue(work, show)
