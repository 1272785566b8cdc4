"""The user's verdict on the selected candidate, and its note."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from app.window.sighting_verdicts import Opinion
from app.window.subject_state import SubjectState
from app.window.widgets import button, fill
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import Result
from faim_core.case.search.saved import Search

KEYS = {"possible": "P", "unsure": "U", "excluded": "X"}


class Candidate(NamedTuple):
    """A sighting as one search listed it."""

    search: Search
    result: Result

    @property
    def crop(self) -> Crop:
        return self.search.crops[self.result.crop]

    def is_same(self, other: Candidate | None) -> bool:
        """Even if its time or path has been corrected between the two."""
        return other is not None and other.search.id == self.search.id and other.result.crop == self.result.crop


class ReviewBar(QWidget):
    done = Signal()  # the keyboard can go back to the results

    def __init__(self, subject: SubjectState) -> None:
        super().__init__()
        self.subject = subject
        self.candidate: Candidate | None = None
        self.own: Opinion | None = None  # the verdict that a note is written on
        self.buttons = {}
        for verdict, key in KEYS.items():
            self.buttons[verdict] = button(verdict.capitalize(), partial(self.toggle, verdict), tip=f"Key: {key}")
            self.buttons[verdict].setCheckable(True)
        self.note = QLineEdit()
        self.note.setAccessibleName("Note")
        self.note.editingFinished.connect(self.save_note)
        self.note.returnPressed.connect(self.done)
        self.add = button("Add to query", self.add_to_query, tip="Search again with this picture as well. Key: A")
        fill(QHBoxLayout(self), *self.buttons.values(), self.note, self.add, grow=self.note, margin=0, spacing=4)
        self.setDisabled(subject.state.read_only)
        subject.verdicts_changed.connect(self.show_verdict)

    def present(self, candidate: Candidate | None) -> None:
        if not (candidate and candidate.is_same(self.candidate)):
            self.save_note()
        self.candidate = candidate
        self.show_verdict()

    def show_verdict(self) -> None:
        """A note that is being typed stays as it is, and keeps the verdict that it was begun on."""
        own = self.subject.verdicts_on(self.candidate.result).own if self.candidate else None
        for verdict, each in self.buttons.items():
            each.setChecked(bool(own and own.verdict == verdict))
        if self.note.isModified():
            self.own = own or self.own
            return
        self.own = own
        note = own.note if own else ""
        if note != self.note.text():  # setting it would move the cursor
            self.note.setText(note)
        self.note.setEnabled(bool(own))
        self.note.setPlaceholderText("Note" if own else "Mark it to add a note")

    def toggle(self, verdict: str) -> None:
        """A button that is already down withdraws its verdict."""
        self.mark(verdict if self.buttons[verdict].isChecked() else None)

    def mark(self, verdict: str | None) -> None:
        self.note.setModified(False)
        if self.candidate:
            note = self.note.text() if verdict else ""
            self.subject.mark(self.candidate.search, self.candidate.result, verdict, note)

    def save_note(self) -> None:
        if self.note.isModified() and self.own:
            self.mark(self.own.verdict)
        self.note.setModified(False)

    def add_to_query(self) -> None:
        if self.candidate:
            self.subject.refine(add=self.candidate.crop)
