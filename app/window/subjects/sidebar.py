"""The case's subjects, each with its name, its pictures and how many sightings are marked."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidgetItem, QVBoxLayout, QWidget

from app.window.images import draw_fitted, to_image
from app.window.subjects.actions import SubjectActions
from app.window.widgets import add_item, button, fill, label, plain_list, popup_menu
from faim_core.case.records.results import QueryRecord
from faim_core.case.records.verdicts import Subject
from faim_core.text import counted, printable

PORTRAIT = QSize(52, 60)
MOST_PICTURES = 2


class Row(NamedTuple):
    subject: int
    label: str
    counts: tuple[str, ...]
    pictures: tuple[QueryRecord, ...]

    @staticmethod
    def of(subject: Subject) -> Row:
        """A sighting that two reviewers marked alike counts once."""
        marked = Counter(verdict for verdict, _ in {(each.verdict, frozenset(each.crops)) for each in subject.verdicts})
        kept = [f"{marked[verdict]:,} {verdict}" for verdict in ("possible", "unsure") if marked[verdict]]
        counts = [", ".join(kept), f"{marked['excluded']:,} excluded" if marked["excluded"] else ""]
        return Row(subject.id, subject.label, tuple(filter(None, counts)) or ("No verdicts yet",), subject.pictures)


Portraits = dict[tuple[QueryRecord, ...], QImage]


class SubjectList(QWidget):
    def __init__(self, actions: SubjectActions) -> None:
        super().__init__()
        self.subject_actions = actions
        self.subject = actions.subject
        self.state = actions.subject.state
        self.reader = self.state.worker()
        self.rows: list[Row] = []
        self.portraits: Portraits = {}
        self.hint = label("Each person whom you seek is listed here.", "quiet")
        self.new = button("New subject…", actions.stills.choose, tip="From a picture of them", icon="account-plus")
        self.new.setDisabled(self.state.read_only)
        self.list = plain_list("Subjects")
        self.list.setObjectName("subjects")
        self.list.setIconSize(PORTRAIT)
        self.list.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.itemClicked.connect(self.open)
        self.list.itemActivated.connect(self.open)
        self.list.itemDoubleClicked.connect(lambda item: actions.rename(item.data(Qt.ItemDataRole.UserRole)))
        self.list.customContextMenuRequested.connect(self.show_menu)
        fill(QVBoxLayout(self), label("Subjects", "heading"), self.new, self.hint, self.list, margin=0, spacing=4)
        self.subject.ended.connect(self.read)
        self.state.log_grew.connect(self.read)
        self.state.erased.connect(self.forget)

    def forget(self) -> None:
        self.reader.drop_replaceable()
        self.show_rows(([], {}))

    def portrait(self, pictures: tuple[QueryRecord, ...]) -> QImage:
        """This runs in the reader's thread."""
        image = QImage(PORTRAIT * 2, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        stills = list(filter(None, map(self.state.case.still, pictures[:MOST_PICTURES])))
        with QPainter(image) as painter:
            for place, still in enumerate(stills):
                width = image.width() // len(stills)
                draw_fitted(painter, QRect(place * width, 0, width - 2, image.height()), to_image(still.pixels))
        return image

    def read(self) -> None:
        known = self.portraits

        def work(_: object) -> tuple[list[Row], Portraits]:
            rows = [Row.of(subject) for subject in reversed(self.state.case.subjects())]
            pictures = {row.pictures for row in rows}
            return rows, {each: known[each] if each in known else self.portrait(each) for each in pictures}

        self.reader.submit(work, self.show_rows)

    def show_rows(self, found: tuple[list[Row], Portraits]) -> None:
        rows, self.portraits = found
        if rows != self.rows:
            self.rows = rows
            position = self.list.verticalScrollBar().value()
            self.list.clear()
            for row in rows:
                self.add_row(row)
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(position)
        self.hint.setVisible(not rows)
        self.highlight()

    def highlight(self) -> None:
        """The subject that is open."""
        if not self.subject.searching:
            self.list.setCurrentRow(next((n for n, row in enumerate(self.rows) if row.subject == self.subject.id), -1))

    def add_row(self, row: Row) -> None:
        item = add_item(self.list, "", row.subject, row.label, counted(len(row.pictures), "picture"), *row.counts)
        item.setText("\n".join([printable(row.label), *row.counts]))
        pixmap = QPixmap.fromImage(self.portraits[row.pictures])
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint the clothes
        item.setIcon(icon)

    def open(self, item: QListWidgetItem) -> None:
        self.subject_actions.open(item.data(Qt.ItemDataRole.UserRole))

    def show_menu(self, point: QPoint) -> None:
        if item := self.list.itemAt(point):
            subject = item.data(Qt.ItemDataRole.UserRole)
            actions = self.subject_actions
            menu = popup_menu(self)
            menu.addAction("Rename…", lambda: actions.rename(subject)).setDisabled(self.state.read_only)
            menu.addAction("Search history…", lambda: actions.show_history(subject))
            menu.addAction("Report…", lambda: actions.report(subject))
            menu.addAction("Remove…", lambda: actions.remove(subject)).setDisabled(self.state.read_only)
            menu.aboutToHide.connect(self.highlight)
            menu.popup(self.list.viewport().mapToGlobal(point))
