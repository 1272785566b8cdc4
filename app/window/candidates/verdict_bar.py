"""The user's verdict on the selected candidates, by button or key, and the note on one."""

from __future__ import annotations

import textwrap
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from app.window.candidates.page import CandidatesPage
from app.window.images import draw_verdict
from app.window.subjects.listing import Candidate
from app.window.widgets import button, fill, tool, tooltip

KEYS = {"possible": "P", "unsure": "U", "excluded": "X"}
GRACE = 2000  # milliseconds after a verdict's key, in which N is still about the candidate that was marked
MEANINGS = {"possible": "This may be the subject", "unsure": "You cannot tell", "excluded": "This is someone else"}


def verdict_icon(verdict: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_verdict(painter, pixmap.rect().adjusted(2, 2, -2, -2), verdict)
    return QIcon(pixmap)


def name_of(candidates: list[Candidate]) -> str:
    return f"#{candidates[0].result.rank}" if len(candidates) == 1 else f"all {len(candidates):,}"


class VerdictBar(QWidget):
    def __init__(self, page: CandidatesPage) -> None:
        super().__init__()
        self.page = page
        self.grid = page.grid
        self.review = page.review
        self.noted: list[Candidate] = []  # that the note field is about
        self.noted_verdict: str | None = None
        self.just_marked: list[Candidate] = []  # by a key, if the user has not moved on since
        self.resumes = False  # whether the selection goes on again once the note is written
        self.grace = QTimer(self, singleShot=True, interval=GRACE)
        self.grace.timeout.connect(self.name_note)
        self.buttons = {}
        for verdict, key in KEYS.items():
            tip = f"{MEANINGS[verdict]}. The key {key} also moves on to the next."
            self.buttons[verdict] = button(f"{verdict.capitalize()} ({key})", partial(self.mark, verdict), verdict, tip)
            self.buttons[verdict].setCheckable(True)
        self.clear = tool("eraser", "Take your verdict away (Backspace)", lambda: self.mark(None))
        self.note = QLineEdit()
        self.note.setAccessibleName("Note")
        self.note.textEdited.connect(self.narrow_selection)
        self.note.editingFinished.connect(self.save_note)
        self.note.returnPressed.connect(self.finish_note)
        QShortcut(Qt.Key.Key_Escape, self.note, self.finish_note, context=Qt.ShortcutContext.WidgetShortcut)
        row = fill(QHBoxLayout(), *self.buttons.values(), self.clear, spacing=4)
        fill(QVBoxLayout(self), row, self.note, margin=0, spacing=4)
        self.setDisabled(page.subject.state.read_only)
        self.draw_icons()
        self.grid.chosen.connect(self.present)
        for signal in (self.grid.moved, self.review.revisited, page.subject.started, page.rearranged):
            signal.connect(self.forget_place)

    def draw_icons(self) -> None:
        for verdict, each in self.buttons.items():
            each.setIcon(verdict_icon(verdict))

    def forget_place(self) -> None:
        self.just_marked = []
        self.resumes = False

    def present(self) -> None:
        """A note that is being typed stays as it is. Several share one only if their verdicts and notes agree."""
        selected = self.grid.selected
        if not selected and self.resume_after_loading():
            return
        verdicts = [self.review.verdicts_on(each.frames).own for each in selected]
        given = {own.verdict if own else None for own in verdicts}
        notes = {self.review.note_on(each.frames) for each in selected}
        noted = selected if len(given) == len(notes) == 1 else []
        if len(noted) != len(self.noted) or not all(map(Candidate.is_same, noted, self.noted)):
            self.save_note()
        for verdict, each in self.buttons.items():
            each.setChecked(given == {verdict})
        self.clear.setEnabled(any(given))
        self.noted = noted
        self.noted_verdict = given.pop() if noted else None
        note = notes.pop() if noted else ""
        if not self.note.isModified() and note != self.note.text():  # setting it would move the cursor
            self.note.setText(note)
            self.note.setToolTip(note and tooltip(*textwrap.wrap(note)))
        self.name_note()

    def resume_after_loading(self) -> bool:
        """If the tile that was marked was only the last so far, select the one that has been listed after it."""
        if not self.just_marked or self.page.order.value != "rank" or self.page.unlisted:
            return False
        later = [each.key for each in self.grid.candidates if each.result.rank > self.just_marked[-1].result.rank]
        return bool(later) and self.grid.select(later[:1])

    @property
    def note_goes_back(self) -> bool:
        """Whether N is about what was just marked. After a look at the next candidate, it is about that."""
        return bool(self.just_marked) and (self.grace.isActive() or not self.grid.current)

    def name_note(self) -> None:
        current = self.grid.current
        if self.note_goes_back:
            text = f"Press N now for a note on {name_of(self.just_marked)}, which you have just marked"
        else:
            text = f"Note on {name_of(self.noted or [current])} (N)" if current else ""
        self.note.setPlaceholderText(text)

    def mark(self, verdict: str | None) -> None:
        """The selection stays, so that a note can follow."""
        self.save_note()
        selected = self.grid.selected
        self.page.pinned = {each.key for each in selected}
        self.review.mark(selected, verdict)
        self.present()
        self.grid.setFocus()

    def mark_and_advance(self, verdict: str) -> None:
        """After the last tile nothing is selected, so that a further key cannot change its verdict."""
        selected = self.grid.selected
        self.just_marked = []
        self.advance()
        self.just_marked = self.review.mark(selected, verdict)
        self.grace.start()
        self.grid.chosen.emit()

    def advance(self) -> None:
        following = self.grid.after(self.grid.selected)
        self.page.pinned = set()
        self.grid.select([following.key] if following else [])
        self.grid.setFocus()

    def write_note(self) -> None:
        self.resumes = self.note_goes_back
        marked = self.just_marked
        self.just_marked = []
        if self.resumes:
            self.page.revisit([each.key for each in marked])
        self.name_note()
        self.note.setFocus()

    def narrow_selection(self) -> None:
        """If the selected cannot share a note, it is about the one that is shown large."""
        if not self.noted and self.grid.current:
            self.grid.select([self.grid.current.key])

    def save_note(self) -> None:
        if self.note.isModified() and self.noted:
            self.note.setModified(False)
            self.review.write(self.noted, self.noted_verdict, self.note.text())

    def finish_note(self) -> None:
        self.save_note()
        if self.resumes:
            self.resumes = False
            self.advance()
            self.page.arrange()
        self.grid.setFocus()
