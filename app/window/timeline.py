"""The Timeline tab: a subject's possible and unsure sightings, by camera and corrected time."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QTableWidgetItem

from app.window.camera_table import UNKNOWN, CameraTable
from app.window.images import CropImage, read_crop
from app.window.sighting_verdicts import SIGNS
from app.window.subject_state import SubjectState
from app.window.widgets import crop_tooltip, when
from faim_core.case.records.verdicts import Verdict
from faim_core.jobs import Job
from faim_core.text import counted, printable

ICON = QSize(44, 96)
EMPTY = "Mark candidates as possible or unsure, and they appear here in time order."
FILLED = "This subject's possible and unsure sightings, by corrected time. Those without a time come last."


class Column(NamedTuple):
    verdict: Verdict
    picture: CropImage


class Timeline(CameraTable):
    def __init__(self, subject: SubjectState) -> None:
        super().__init__("Timeline")
        self.subject = subject
        self.case = subject.case
        self.reader = subject.state.worker()
        self.table.setIconSize(ICON)
        self.table.verticalHeader().setDefaultSectionSize(ICON.height() + 6)
        self.table.horizontalHeader().setDefaultSectionSize(140)
        subject.verdicts_changed.connect(self.read)
        subject.state.erased.connect(self.clear)
        self.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self.read()

    def clear(self) -> None:
        self.reader.drop_replaceable()
        self.draw([])

    def read(self) -> None:
        """Only while it is in view, since it reads each original."""
        search = self.subject.search
        if not (search and self.isVisible()):
            self.clear()
            return

        def work(job: Job) -> list[Column]:
            columns = []
            for verdict in self.case.timeline(search.subject):
                job.step("Reading crops")
                columns.append(Column(verdict, read_crop(self.case, verdict.crop, 2 * ICON.height())))
            return columns

        self.reader.submit(work, self.draw)

    def draw(self, columns: list[Column]) -> None:
        self.note.setText(FILLED if columns else EMPTY)
        crops = [column.verdict.crop for column in columns]
        cameras = list(dict.fromkeys(crop.camera for crop in crops))
        self.lay_out(cameras, [when(crop).replace(" ", "\n") or UNKNOWN for crop in crops])
        for place, (verdict, picture) in enumerate(columns):
            lines = [SIGNS[verdict.verdict], counted(len(verdict.crops), "crop"), *picture.flags]
            if not verdict.is_by(self.case.reviewer):
                lines.append(printable(f"by {verdict.reviewer}"))
            item = QTableWidgetItem(QIcon(QPixmap.fromImage(picture.image)), "\n".join(lines))
            item.setToolTip(crop_tooltip(verdict.crop, *picture.warnings, verdict.note))
            self.table.setItem(cameras.index(verdict.crop.camera), place, item)
