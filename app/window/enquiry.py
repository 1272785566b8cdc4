"""The search for one person: its query, its refinements, its verdicts, and how to undo them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from app.window.session import Session
from faim_core.case.case import Crop
from faim_core.case.query import QueryImage, Settings, open_crop
from faim_core.case.saved import Search, crops_by_hash, list_searches, open_search
from faim_core.case.verdicts import current_verdicts, mark

if TYPE_CHECKING:
    from faim_core.case.searching import Searcher

PAGE = 30
Reference = Crop | QueryImage


@dataclass(frozen=True)
class Verdict:
    crop: Crop
    search: int
    verdict: str
    note: str


class Enquiry(QObject):
    started = Signal(bool)  # whether the query is new
    ended = Signal()  # `search` is now the outcome, or None
    verdicts_changed = Signal()
    history_changed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.case = session.case
        self.query: list[Reference] = []
        self.settings = Settings(top=PAGE)
        self.search: Search | None = None
        self.verdicts: dict[str, Verdict] = {}  # by the crop's hash
        self.undoings: list[Callable[[], object]] = []
        self.unsaved = False
        self.finder, self.scribe = session.worker(), session.worker(thorough=True)
        self.finder.failed.connect(lambda: self.show(self.search))
        self.scribe.failed.connect(lambda: self.read_verdicts() if self.unsaved else None)
        self.finder.submit(lambda: self.searcher.warm_up())
        self.read_history()

    @cached_property
    def searcher(self) -> Searcher:
        from faim_core.case.searching import Searcher  # the matcher is slow to load, so the finder's thread does it

        return Searcher(self.case)

    def clear(self) -> None:
        self.search, self.query, self.verdicts, self.undoings = None, [], {}, []

    def begin(self, reference: Reference) -> None:
        """Search for another person. Rejected links and limits belong to the last one, and are dropped."""
        self.clear()
        self.query, self.settings = [reference], Settings(PAGE, self.settings.method, self.settings.clothes)
        self.run()

    def run(self) -> None:
        query, settings, enquiry = self.query, self.settings, self.search.enquiry if self.search else None

        def job() -> Search:
            images = [open_crop(self.case, each) if isinstance(each, Crop) else each for each in query]
            return self.searcher.search(images, settings, enquiry)

        if query:
            self.started.emit(enquiry is None)
            self.finder.submit(job, self.show)

    def refine(self, query: list[Reference] | None = None, **changes: Any) -> None:
        before = (self.query, self.settings)

        def restore() -> None:
            self.query, self.settings = before
            self.run()

        self.undoings += [restore] if self.query else []
        self.query, self.settings = query or self.query, replace(self.settings, **changes)
        self.run()

    def add(self, reference: Reference) -> None:
        if self.query:
            self.refine([*self.query, reference])
        else:
            self.begin(reference)

    def reject(self, link: Reference) -> None:
        self.refine(rejected=(*self.settings.rejected, link.sha256))

    def reopen(self, number: int) -> None:
        def job() -> Search:
            with self.case.connect() as db:
                return open_search(db, number)

        self.clear()
        self.started.emit(True)
        self.finder.submit(job, self.show)

    def show(self, search: Search | None) -> None:
        first, self.search = self.search is None, search
        self.query, self.settings = (list(search.images), search.settings) if search else ([], self.settings)
        self.ended.emit()
        self.read_history()
        if first:
            self.read_verdicts()

    def read_history(self) -> None:
        def job() -> list[tuple[int, int, str, str]]:
            with self.case.connect() as db:
                return list_searches(db)

        self.scribe.submit(job, self.history_changed.emit)

    def read_verdicts(self) -> None:
        self.unsaved = False
        enquiry, shown = self.search.enquiry if self.search else None, self.verdicts

        def job() -> dict[str, Verdict]:
            with self.case.connect() as db:
                own = [entry.details for key, entry in current_verdicts(db).items() if key[0] == enquiry]
                crops = crops_by_hash(db, {each["path"]: each["sha256"] for each in own})
            return {
                each["sha256"]: Verdict(crops[each["path"]], each["search"], each["verdict"], each["note"])
                for each in own
            }

        def show(verdicts: dict[str, Verdict]) -> None:
            if self.verdicts is shown:
                self.verdicts = verdicts
                self.verdicts_changed.emit()
            elif self.search and self.search.enquiry == enquiry:  # one was given meanwhile
                self.read_verdicts()

        self.scribe.submit(job, show)

    def judge(self, crop: Crop, verdict: str | None, note: str = "") -> None:
        if self.search:
            number, old = self.search.id, self.verdicts.get(crop.sha256)
            back = (old.search, old.verdict, old.note) if old else (number, None, "")
            self.undoings.append(lambda: self.record(crop, *back))
            self.record(crop, number, verdict, note)

    def record(self, crop: Crop, number: int, verdict: str | None, note: str) -> None:
        """The verdict shows at once. If it cannot be saved, the window says so and shows what was."""
        self.verdicts = {sha256: each for sha256, each in self.verdicts.items() if sha256 != crop.sha256}
        self.verdicts |= {crop.sha256: Verdict(crop, number, verdict, note)} if verdict else {}
        self.verdicts_changed.emit()
        self.unsaved = True
        self.scribe.submit(lambda: mark(self.case, crop, verdict, note, number))

    def undo(self) -> None:
        if self.undoings:
            self.undoings.pop()()
