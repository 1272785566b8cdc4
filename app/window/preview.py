"""Adding folders: a preview of the camera, time and track that would be read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from app.indexing_process import IndexFolders
from app.window.case_state import CaseState
from app.window.dialogs import Form, PathField
from app.window.jobs import Worker
from app.window.widgets import label
from app.wording import preview_summary
from faim_core.text import counted, printable

if TYPE_CHECKING:
    from faim_core.case.ingest.planning import Preview

HEADINGS = ("File", "Camera", "Time", "Track")
TEXT = "Check what was read from these files. If it is wrong or unknown, give a pattern or a CSV file."
TYPING_PAUSE = 400  # milliseconds


def examples_table() -> QTableWidget:
    table = QTableWidget(0, len(HEADINGS))
    table.setAccessibleName("Examples")
    table.setHorizontalHeaderLabels(HEADINGS)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTextElideMode(Qt.TextElideMode.ElideLeft)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table


class PreviewForm(Form):
    def __init__(self, parent: QWidget, state: CaseState, folders: list[Path]) -> None:
        self.case = state.case
        self.folders = tuple(folders)
        self.pattern = QLineEdit(placeholderText="Optional, such as {camera}/{time:%Y%m%d_%H%M%S}_{track}.jpg")
        self.metadata = PathField("CSV file", "CSV (*.csv *.tsv)", placeholder="Optional: path, camera, time, track")
        fields = {"Name &pattern": self.pattern, "&CSV file": self.metadata}
        super().__init__(parent, "Add crops", TEXT, fields, "Index", lambda: state.start_indexing(self.order()))
        self.summary = label()
        self.examples = examples_table()
        self.rows.insertRow(3, self.summary)
        self.rows.insertRow(4, self.examples)
        self.resize(860, 580)
        self.reader = Worker(self)
        self.reader.failed.connect(self.show_problem)
        self.typing_timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self.typing_timer.timeout.connect(self.read)
        for edit in (self.pattern, self.metadata.edit):
            edit.textChanged.connect(lambda: self.typing_timer.start())
        self.finished.connect(self.reader.close)
        self.read()

    def order(self) -> IndexFolders:
        return IndexFolders(self.folders, self.pattern.text().strip() or None, self.metadata.path)

    def read(self) -> None:
        order = self.order()
        self.summary.setText("Reading names…")
        self.reader.submit(
            lambda job: self.case.preview(order.folders, order.pattern, order.metadata, job), self.present
        )

    def show_problem(self, problem: str) -> None:
        self.refuse(problem)
        self.summary.clear()
        self.examples.setRowCount(0)
        self.confirm.setEnabled(False)

    def present(self, seen: Preview) -> None:
        lost = seen.unmatched_metadata
        self.problem.setText(printable(f"No file fits {counted(len(lost), 'row')}, such as {lost[0]}.") if lost else "")
        self.summary.setText(printable(preview_summary(seen)))
        self.confirm.setEnabled(True)
        self.examples.setRowCount(len(seen.examples))
        for row, example in enumerate(seen.examples):
            for column, value in enumerate([example.path, example.camera, example.time, example.track]):
                self.examples.setItem(row, column, QTableWidgetItem(printable(value or "unknown")))
