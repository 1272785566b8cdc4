"""What can be done with a subject as a whole: opening it, naming it, and going back to one of its searches."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.window import dialogs
from app.window.dialogs import Form
from app.window.stills import StillActions
from app.window.subjects.state import SubjectState
from app.window.widgets import Choice, add_item, plain_list
from faim_core.case.records.settings import Filter
from faim_core.case.records.subjects import LONGEST_NAME, SearchSummary, SubjectSearches
from faim_core.case.search.saved import Search
from faim_core.case.wording import CLOTHES_TITLES, METHOD_TITLES
from faim_core.jobs import Job
from faim_core.text import counted

RENAME = "The name is shown here and in reports."
REMOVE = "A subject without verdicts can leave this list and reports. The audit log keeps its searches."
METHODS = (
    "The standard method (k-reciprocal re-ranking) is the one that FAIM's published figures are of. The alternative "
    "(a graph network) gives a second opinion. Direct search compares pictures alone, with no links between them."
)
HISTORY = "Each opens with the ranks that it had. Verdicts belong to the subject, so they show in all of its searches."


class PastSearch(NamedTuple):
    number: int
    text: str


def describe(summary: SearchSummary, search: Search) -> PastSearch:
    settings = search.settings
    facts = [
        counted(len(search.images), "picture"),
        CLOTHES_TITLES[settings.clothes],
        METHOD_TITLES[settings.method] if settings.method != "kr" else "",
        "with links rejected" if settings.rejected else "",
        "guided by verdicts" if search.guidance.summary() else "",
        "within limits" if settings.only != Filter() else "",
        "undone" if summary.undone else "",
    ]
    time = datetime.fromisoformat(summary.time).astimezone()
    return PastSearch(search.id, f"Search {search.id}, {time:%Y-%m-%d %H:%M}: {', '.join(filter(None, facts)).lower()}")


class SubjectActions(QObject):
    opened = Signal()

    def __init__(self, page: QWidget, stills: StillActions, report: Callable[[int | None], object]) -> None:
        super().__init__(page)
        self.page = page
        self.stills = stills
        self.report = report
        self.subject: SubjectState = stills.subject
        self.case = self.subject.case
        self.worker = self.subject.state.worker()

    def open(self, subject: int) -> None:
        if subject != self.subject.id:
            self.subject.open(subject)
        self.opened.emit()

    def find(self, subject: int | None) -> SubjectSearches:
        """This runs in the worker's thread."""
        return next(each for each in self.case.subject_searches() if each.id == subject)

    def rename(self, subject: int | None) -> None:
        if self.subject.state.may_write():
            self.worker.submit(lambda _: self.find(subject), self.ask_for_name)

    def ask_for_name(self, subject: SubjectSearches) -> None:
        field = QLineEdit(subject.name or "", maxLength=LONGEST_NAME, placeholderText="Such as: Striped jumper")
        field.selectAll()

        def start() -> None:
            name = field.text().strip()
            if name:
                renamed = self.subject.state.log_grew
                self.worker.enqueue(lambda _: self.case.rename_subject(subject.id, name), lambda _: renamed.emit())
            else:
                form.refuse("Give the subject a name.")

        form = Form(self.page, "Rename the subject", RENAME, {"&Name": field}, "Rename", start)
        dialogs.present(form)

    def remove(self, subject: int | None) -> None:
        def finish(_: None) -> None:
            if subject == self.subject.id:
                self.subject.close()
            self.subject.state.log_grew.emit()

        def start() -> None:
            if subject:
                self.subject.writer.enqueue(lambda _: self.case.remove_subject(subject), finish)

        dialogs.present(Form(self.page, "Remove the subject", REMOVE, {}, "Remove", start))

    def choose_method(self) -> None:
        method = Choice("Method", METHOD_TITLES)
        method.select(self.subject.settings.method)

        def search() -> None:
            self.subject.refine(method=method.value)

        dialogs.present(Form(self.page, "Search method", METHODS, {"&Method": method}, "Search", search))

    def show_history(self, subject: int | None) -> None:
        def work(job: Job) -> list[PastSearch]:
            summaries = job.each("Reading searches", self.find(subject).searches[::-1])
            return [describe(summary, self.case.open_search(summary.id)) for summary in summaries]

        self.worker.submit(work, self.offer_searches)

    def offer_searches(self, searches: list[PastSearch]) -> None:
        rows = plain_list("Searches")
        rows.setMinimumHeight(220)
        rows.setWordWrap(True)
        rows.setSpacing(2)
        for search in searches:
            add_item(rows, search.text, search.number, search.text)
        shown = self.subject.search.id if self.subject.search else None
        rows.setCurrentRow(next((row for row, search in enumerate(searches) if search.number == shown), 0))

        def reopen() -> None:
            self.subject.reopen(rows.currentItem().data(Qt.ItemDataRole.UserRole))

        form = Form(self.page, "Search history", HISTORY, {"": rows}, "Open", reopen)
        rows.itemDoubleClicked.connect(form.submit)
        dialogs.present(form)
