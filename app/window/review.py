"""The verdict on the selected candidate, and its note."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from app.window.enquiry import Enquiry
from app.window.widgets import button, fill
from faim_core.case.case import Crop

KEYS = {"possible": "P", "unsure": "U", "excluded": "X"}


class ReviewBar(QWidget):
    done = Signal()  # the keyboard can go back to the results

    def __init__(self, enquiry: Enquiry) -> None:
        super().__init__()
        self.enquiry = enquiry
        self.crop: Crop | None = None
        self.buttons = {
            name: button(name.capitalize(), partial(self.toggle, name), tip=f"Key: {key}") for name, key in KEYS.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self.note = QLineEdit()
        self.note.setAccessibleName("Note")
        self.note.editingFinished.connect(self.save_note)
        self.note.returnPressed.connect(self.done)
        self.add = button("Add to query", self.add_to_query, tip="Search again with this picture as well. Key: A")
        fill(QHBoxLayout(self), *self.buttons.values(), self.note, self.add, grow=self.note, margin=0).setSpacing(4)
        enquiry.verdicts_changed.connect(self.show_verdict)

    def present(self, crop: Crop | None) -> None:
        if crop != self.crop:
            self.save_note()
            self.crop = crop
        self.show_verdict()

    def show_verdict(self) -> None:
        judged = self.enquiry.verdicts.get(self.crop.sha256) if self.crop else None
        for name, each in self.buttons.items():
            each.setChecked(bool(judged and judged.verdict == name))
        if not self.note.isModified():
            self.note.setText(judged.note if judged else "")
        self.note.setEnabled(bool(judged))
        self.note.setPlaceholderText("Note" if judged else "Mark it to add a note")

    def toggle(self, verdict: str) -> None:
        """A button that is already down withdraws its verdict."""
        self.judge(verdict if self.buttons[verdict].isChecked() else None)

    def judge(self, verdict: str | None) -> None:
        self.note.setModified(False)
        if self.crop:
            self.enquiry.judge(self.crop, verdict, self.note.text() if verdict else "")

    def save_note(self) -> None:
        if self.note.isModified() and self.crop and (judged := self.enquiry.verdicts.get(self.crop.sha256)):
            self.judge(judged.verdict)
        self.note.setModified(False)

    def add_to_query(self) -> None:
        if self.crop:
            self.enquiry.add(self.crop)
