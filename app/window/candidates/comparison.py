"""The query beside the candidate, large, with the candidate's frames to choose from."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.candidates.frames import FrameGrid
from app.window.images import CropImage, read_crop
from app.window.picture_actions import PictureActions
from app.window.subjects.listing import Candidate
from app.window.viewer import Lens, Pane
from app.window.widgets import button, crop_time, crop_tooltip, fill, still_flags, tooltip
from faim_core.case.records.crops import Crop
from faim_core.text import counted

FRAME_TILES = 64  # pixels tall


class Comparison(QWidget):
    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        self.picture_actions = actions
        self.subject = actions.subject
        self.reader = actions.state.worker()
        self.place = 0  # of the query picture that is shown
        self.frame: Crop | None = None  # that is shown
        self.candidate: Candidate | None = None
        self.lens = Lens(self)
        self.query = Pane(self.lens)
        self.found = Pane(self.lens)
        self.frames = FrameGrid(actions, FRAME_TILES)
        self.frames.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys stay with the candidates
        self.frames.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.frames.setMinimumHeight(0)
        self.all_frames = button(
            "", lambda: actions.frames_wanted.emit(self.candidate), "small", "See them all, or split some off"
        )
        column = QWidget()
        column.setFixedWidth(self.fontMetrics().horizontalAdvance("altered") * 2 + 42)
        fill(QVBoxLayout(column), self.frames, self.all_frames, margin=0, spacing=4)
        row = fill(QHBoxLayout(self), margin=0, spacing=4)
        for pane in (self.query, self.found):
            row.addWidget(pane, 1)
        row.addWidget(column)
        self.frames.on_selection(lambda: self.show_frame(next(iter(self.frames.selected), self.frame)))
        self.frames.opened.connect(lambda: actions.frames_wanted.emit(self.candidate))
        self.query.customContextMenuRequested.connect(self.show_query_menu)
        self.found.customContextMenuRequested.connect(self.show_frame_menu)
        for signal in (self.subject.started, self.subject.ended, self.subject.updated):
            signal.connect(lambda: self.show_query(self.place))
        actions.state.erased.connect(lambda: self.present(None))

    def show_query(self, place: int) -> None:
        """The first picture that is left, from that place on."""
        reading = self.subject.reading
        stills = reading.search.images if reading else ()
        places = [each % len(stills) for each in range(place, place + len(stills))]
        self.place = next((each for each in places if stills[each]), 0)
        still = stills[self.place] if stills else None
        if not (reading and still):
            self.query.present(QImage(), [])
            return
        name = f"Query picture {self.place + 1} of {len(stills)}" if len(stills) > 1 else "Query"
        self.query.present(reading.images[self.place], [name, ""], tooltip(still.path), still_flags(still))

    def step_query(self) -> None:
        self.show_query(self.place + 1)

    def present(self, candidate: Candidate | None) -> None:
        """The frame that the user chose stays, unless the candidate itself has changed."""
        before = self.candidate
        self.candidate = candidate
        if (before and before.result) == (candidate and candidate.result):
            return
        self.frame = None
        self.frames.clearSelection()
        self.frames.present(candidate)
        self.all_frames.setText(f"{counted(len(candidate.frames), 'frame')}…" if candidate else "")
        self.show_frame(candidate.crop if candidate else None)

    def show_frame(self, crop: Crop | None) -> None:
        def show(read: CropImage) -> None:
            if crop:
                self.found.present(
                    read.image,
                    [crop.camera or "no camera", crop_time(crop) or "no time"],
                    crop_tooltip(crop, *read.warnings),
                    read.flags,
                )

        self.frame = crop
        self.found.present(QImage(), ["", ""])
        self.reader.drop_replaceable()
        if crop:
            self.reader.submit(lambda _: read_crop(self.subject.case, crop), show)

    def step_frame(self, step: int) -> None:
        keys = [crop.key for crop in self.frames.frames]
        if self.frame and self.frame.key in keys:
            self.frames.setCurrentIndex(self.frames.crops.index((keys.index(self.frame.key) + step) % len(keys)))

    def show_query_menu(self, point: QPoint) -> None:
        search = self.subject.search
        if search and (still := search.images[self.place]):
            self.picture_actions.show_menu(still, self.query.mapToGlobal(point))

    def show_frame_menu(self, point: QPoint) -> None:
        if self.frame:
            self.frames.show_menu(self.frame, self.found.mapToGlobal(point))
