"""What the Timeline and Coverage tabs share."""

from __future__ import annotations

from PySide6.QtWidgets import QTableWidget, QVBoxLayout, QWidget

from app.window.widgets import fill, label
from faim_core.text import printable

UNKNOWN = "unknown"


class CameraTable(QWidget):
    """A table with a row for each camera, under a line that explains it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.note = label(role="quiet")
        self.table = QTableWidget()
        self.table.setAccessibleName(name)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        fill(QVBoxLayout(self), self.note, self.table, grow=self.table)

    def lay_out(self, cameras: list[str | None], columns: list[str]) -> None:
        self.table.clear()
        self.table.setRowCount(len(cameras))
        self.table.setColumnCount(len(columns))
        self.table.setVerticalHeaderLabels([printable(camera or UNKNOWN) for camera in cameras])
        self.table.setHorizontalHeaderLabels(columns)
