"""The open subject's name and pictures, and how it is sought."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from app.window.picture_actions import PictureActions
from app.window.pictures import Picture
from app.window.subjects.actions import SubjectActions
from app.window.subjects.state import Reading
from app.window.widgets import Choice, Title, button, fill, still_flags, tool, tooltip
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.case.wording import CLOTHES_TITLES
from faim_core.text import printable

PICTURE_WIDTH = 36
HEIGHT = 76
IN_VIEW = 4  # pictures; more are scrolled
AGAIN = "Search again, with the sightings marked possible as further pictures and the excluded ones last"


class SubjectHeader(QWidget):
    picture_chosen = Signal(int)  # its place in the query

    def __init__(self, actions: SubjectActions, pictures: PictureActions) -> None:
        super().__init__()
        subject = actions.subject
        self.subject = subject
        self.picture_actions = pictures
        self.shown: Search | None = None
        self.pictures: list[Picture] = []
        self.strip = QScrollArea()
        self.strip.setFrameShape(QFrame.Shape.NoFrame)
        self.strip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.strip.setWidgetResizable(True)
        self.strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = tool("image-plus", "Add another picture of this subject", lambda: actions.stills.choose(True))
        self.name = Title("name")
        self.rename = tool("pencil", "Rename the subject (F2)", lambda: actions.rename(subject.id))
        self.history = tool("history", "Search history", lambda: actions.show_history(subject.id))
        self.report = button("Report…", lambda: actions.report(subject.id), icon="file-document-outline")
        self.clothes = Choice("Clothes sought", CLOTHES_TITLES, self.seek)
        self.clothes.setMinimumContentsLength(15)
        self.again = button("Search again", subject.refine, tip=AGAIN, icon="magnify")
        for control in (self.add, self.rename, self.clothes, self.again):
            control.setDisabled(subject.state.read_only)
        title = fill(QHBoxLayout(), self.name, self.rename, self.history, self.report, grow=self.name, spacing=2)
        controls = fill(QHBoxLayout(), self.clothes, self.again, None, spacing=6)
        fill(QHBoxLayout(self), self.strip, self.add, fill(QVBoxLayout(), title, controls), margin=8, spacing=6)
        for signal in (subject.started, subject.ended, subject.updated):
            signal.connect(self.present)
        self.present()

    def seek(self, clothes: str) -> None:
        if clothes != self.subject.settings.clothes:
            self.subject.refine(clothes=clothes)

    def present(self) -> None:
        reading = self.subject.reading
        self.setVisible(bool(reading))
        self.name.setText(printable(reading.label) if reading else "")
        self.name.setToolTip(tooltip(self.name.text()))
        self.clothes.select(self.subject.settings.clothes)
        if self.subject.search is not self.shown:
            self.shown = self.subject.search
            self.show_pictures(reading)

    def show_pictures(self, reading: Reading | None) -> None:
        stills = enumerate(reading.search.images if reading else ())
        self.pictures = [self.picture(reading, place, still) for place, still in stills if reading and still]
        row = QWidget()
        fill(QHBoxLayout(row), *self.pictures, margin=0, spacing=0)
        self.strip.setWidget(row)
        self.strip.setFixedSize(PICTURE_WIDTH * min(len(self.pictures), IN_VIEW), HEIGHT)

    def picture(self, reading: Reading, place: int, still: Still) -> Picture:
        """Several are numbered, as chains and warnings name them."""
        search = reading.search
        caption = [str(place + 1)] if len(search.images) > 1 else []
        tip = tooltip(still.path, f"Reliability: {search.reliabilities[place]:.2f}", *search.image_warnings[place])
        picture = Picture()
        picture.setMinimumSize(PICTURE_WIDTH, 0)
        picture.present([reading.images[place]], caption, tip, still_flags(still))
        picture.setAccessibleName(f"Query picture {place + 1}")
        picture.clicked.connect(lambda: self.picture_chosen.emit(place))
        picture.customContextMenuRequested.connect(partial(self.show_menu, picture, still))
        return picture

    def show_menu(self, picture: Picture, still: Still, point: QPoint) -> None:
        self.picture_actions.show_menu(still, picture.mapToGlobal(point))
