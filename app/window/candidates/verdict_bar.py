"""The user's verdict on the selected candidates, by button or key, and the note on one."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from app.window.candidates.page import CandidatesPage
from app.window.images import draw_verdict
from app.window.subjects.listing import Candidate
from app.window.widgets import button, fill, tool

KEYS = {"possible": "P", "unsure": "U", "excluded": "X"}
GRACE = 2000  # milliseconds after a verdict's key, in which N is still about the candidate that was marked
MEANINGS = {"possible": "This may be the subject", "unsure": "You cannot tell", "excluded": "This is someone else"}


def verdict_icon(verdict: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_verdict(painter, pixmap.rect().adjusted(2, 2, -2, -2), verdict)
    return QIcon(pixmap)


class VerdictBar(QWidget):
    def __init__(self, page: CandidatesPage) -> None:
        super().__init__()
        self.page = page
        self.grid = page.grid
        self.review = page.review
        self.noted: Candidate | None = None  # the one that the note field is about
        self.noted_verdict: str | None = None
        self.just_marked: Candidate | None = None  # by a key, if the user has not moved on since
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
        self.just_marked = None
        self.resumes = False

    def present(self) -> None:
        """A note that is being typed stays as it is."""
        selected = self.grid.selected
        noted = selected[0] if len(selected) == 1 else None
        if not (noted and noted.is_same(self.noted)):
            self.save_note()
        verdicts = [self.review.verdicts_on(each.frames).own for each in selected]
        given = {own.verdict if own else None for own in verdicts}
        for verdict, each in self.buttons.items():
            each.setChecked(given == {verdict})
        self.clear.setEnabled(any(given))
        self.noted = noted
        self.noted_verdict = given.pop() if noted else None
        note = self.review.note_on(noted.frames) if noted else ""
        if not self.note.isModified() and note != self.note.text():  # setting it would move the cursor
            self.note.setText(note)
        self.name_note()

    @property
    def note_goes_back(self) -> bool:
        """Whether N is about the candidate that was just marked. After a look at the next one, it is about that."""
        return bool(self.just_marked) and (self.grace.isActive() or not self.grid.current)

    def name_note(self) -> None:
        selected = self.grid.selected
        text = f"Note on #{selected[0].result.rank} (N)" if selected else ""
        if len(selected) > 1:
            text = f"{len(selected):,} are selected. A verdict covers them all."
        elif self.just_marked and self.note_goes_back:
            text = f"Press N now for a note on #{self.just_marked.result.rank}, which you have just marked"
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
        if not selected:
            return
        self.just_marked = self.grid.current
        self.grace.start()
        self.advance()
        self.review.mark(selected, verdict)

    def advance(self) -> None:
        following = self.grid.after(self.grid.selected)
        self.page.pinned = set()
        self.grid.select([following.key] if following else [])
        self.grid.setFocus()

    def write_note(self) -> None:
        self.resumes = self.note_goes_back
        wanted = self.just_marked if self.resumes else self.grid.current
        self.just_marked = None
        if wanted:
            self.page.revisit([wanted.key])
        self.note.setFocus()

    def narrow_selection(self) -> None:
        """A note is about one candidate: the one that is shown large."""
        if not self.noted and self.grid.current:
            self.grid.select([self.grid.current.key])

    def save_note(self) -> None:
        if self.note.isModified() and self.noted:
            self.note.setModified(False)
            self.review.annotate(self.noted, self.noted_verdict, self.note.text())

    def finish_note(self) -> None:
        self.save_note()
        if self.resumes:
            self.resumes = False
            self.advance()
            self.page.arrange()
        self.grid.setFocus()
