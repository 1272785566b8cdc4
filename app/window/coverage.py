"""The Coverage tab: how many crops each camera has on each day."""

from __future__ import annotations

from datetime import date, timedelta
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QTableWidgetItem

from app.window.camera_table import UNKNOWN, CameraTable
from app.window.case_state import CaseState, Contents, Coverage
from app.window.theme import colours
from faim_core.case.records.settings import Filter

GAP = "…"
LONG_GAP = 14  # days without any footage that are shown as one column
EMPTY = "Add a folder, and its crops are counted here by camera and day."
FILLED = 'Crops by camera and day. Where there are "none", a search says nothing. Click a count to see its crops.'


def day_columns(days: list[str]) -> list[str]:
    """Every day from the first to the last. A long gap is one column."""
    columns = days[:1]
    for before, after in pairwise(map(date.fromisoformat, days)):
        steps = (after - before).days
        if steps > LONG_GAP:
            columns += [GAP, str(after)]
        else:
            columns += [str(before + timedelta(step + 1)) for step in range(steps)]
    return columns


def day_heading(day: str | None) -> str:
    if not day:
        return UNKNOWN
    return GAP if day == GAP else date.fromisoformat(day).strftime("%d %b\n%Y")


class CoverageTable(CameraTable):
    chosen = Signal(object)  # a Filter

    def __init__(self, state: CaseState) -> None:
        super().__init__("Coverage")
        self.counts: Coverage = {}
        self.table.horizontalHeader().setDefaultSectionSize(62)
        self.table.itemClicked.connect(self.choose)
        state.contents_changed.connect(self.show_contents)

    def choose(self, item: QTableWidgetItem) -> None:
        if only := item.data(Qt.ItemDataRole.UserRole):
            self.chosen.emit(only)

    def show_contents(self, contents: Contents) -> None:
        self.counts = contents.coverage
        if self.isVisible():
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        self.draw()

    def draw(self) -> None:
        self.note.setText(FILLED if self.counts else EMPTY)
        cameras = sorted({camera for camera, _ in self.counts}, key=lambda name: (not name, len(name or ""), name))
        days: list[str | None] = [*day_columns(sorted({day for _, day in self.counts if day}))]
        if any(day is None for _, day in self.counts):
            days.append(None)
        self.lay_out(cameras, [day_heading(day) for day in days])
        most = max(self.counts.values(), default=1)
        for row, camera in enumerate(cameras):
            for column, day in enumerate(days):
                self.table.setItem(row, column, self.cell(camera, day, most))

    def cell(self, camera: str | None, day: str | None, most: int) -> QTableWidgetItem:
        count = self.counts.get((camera, day), 0)
        item = QTableWidgetItem(f"{count:,}" if count else "none")
        shade = QColor(colours["accent"])
        shade.setAlpha(25 + 85 * count // most)
        item.setBackground(shade if count else colours["notice"])
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        if count and camera and day:
            item.setData(Qt.ItemDataRole.UserRole, Filter(None, camera, f"{day} 00:00:00", f"{day} 23:59:59"))
        return item
