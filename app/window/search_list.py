"""The case's searches, each under its subject."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QVBoxLayout, QWidget

from app.window import dialogs
from app.window.dialogs import Form
from app.window.subject_state import SubjectState
from app.window.widgets import add_item, fill, label, plain_list, popup_menu
from faim_core.case.case import Case
from faim_core.case.records.subjects import LONGEST_NAME

RENAME = "The name is shown here and in reports."


class Row(NamedTuple):
    text: str
    tip: str
    subject: int
    search: int  # that a click opens
    is_subject: bool = False
    name: str | None = None  # of a subject that has one


def read_rows(case: Case) -> list[Row]:
    """The newest subject first, and under each its newest search first."""
    rows = []
    for subject in reversed(case.subject_searches()):
        rows.append(Row(subject.label, subject.label, subject.id, subject.latest_search.id, True, subject.name))
        for search in reversed(subject.searches):
            text = f"    Search {search.id}, undone" if search.undone else f"    Search {search.id}"
            rows.append(Row(text, search.time, subject.id, search.id))
    return rows


class SearchList(QWidget):
    def __init__(self, subject: SubjectState) -> None:
        super().__init__()
        self.subject = subject
        self.state = subject.state
        self.reader = self.state.worker()
        self.rows: list[Row] = []
        self.hint = label("Every search is saved here.", "quiet")
        self.list = plain_list("Saved searches")
        self.list.itemClicked.connect(self.reopen)
        self.list.itemActivated.connect(self.reopen)
        self.list.customContextMenuRequested.connect(self.show_menu)
        fill(QVBoxLayout(self), label("Searches", "heading"), self.hint, self.list, margin=0, spacing=4)
        subject.ended.connect(self.read)
        self.state.log_grew.connect(self.read)
        self.read()

    def read(self) -> None:
        self.reader.submit(lambda _: read_rows(self.state.case), self.show_rows)

    def show_rows(self, rows: list[Row]) -> None:
        if rows != self.rows:
            self.rows = rows
            self.list.clear()
            self.hint.setVisible(not rows)
            for row in rows:
                item = add_item(self.list, row.text, row.search, row.tip)
                font = item.font()
                font.setBold(row.is_subject)
                item.setFont(font)
        shown = self.subject.search.id if self.subject.search else None
        for place, row in enumerate(rows):
            if row.search == shown and not row.is_subject:
                self.list.setCurrentRow(place)

    def reopen(self, item: QListWidgetItem) -> None:
        row = self.rows[self.list.row(item)]
        self.subject.reopen(row.search, row.subject)

    def show_menu(self, point: QPoint) -> None:
        place = self.list.indexAt(point).row()
        if place >= 0 and not self.state.read_only:
            subject = self.rows[place].subject
            menu = popup_menu(self)
            menu.addAction("Rename the subject…", lambda: self.rename(subject))
            menu.popup(self.list.viewport().mapToGlobal(point))

    def rename_current(self) -> None:
        if self.subject.search:
            self.rename(self.subject.search.subject)
        else:
            self.state.failed.emit("No subject is open. Search, or reopen a search, first.")

    def rename(self, subject: int) -> None:
        old = next((row.name for row in self.rows if row.is_subject and row.subject == subject), None)
        field = QLineEdit(old or "", maxLength=LONGEST_NAME, placeholderText="Such as: Striped jumper")
        field.selectAll()

        def start() -> None:
            name = field.text().strip()
            if not name:
                form.refuse("Give the subject a name.")
                return
            self.reader.enqueue(lambda _: self.state.case.rename_subject(subject, name), lambda _: self.read())

        form = Form(self, "Rename the subject", RENAME, {"&Name": field}, "Rename", start)
        dialogs.present(form)
