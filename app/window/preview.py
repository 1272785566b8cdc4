"""Adding folders: a preview of the camera, time and track that would be read."""

from __future__ import annotations

from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from app.indexing_process import Order
from app.window.dialogs import Form, PathField
from app.window.jobs import Worker
from app.window.session import Session
from app.window.widgets import label
from app.wording import counted, preview_summary, printable
from faim_core.case.planning import make_plan

COLUMNS = ("path", "camera", "time", "track")
TEXT = "Check what was read from these files. If it is wrong or unknown, give a pattern or a CSV file."


class Preview(Form):
    def __init__(self, parent: QWidget, session: Session, folders: list[Path]) -> None:
        self.session, self.folders, self.cancel = session, tuple(folders), Event()
        self.pattern = QLineEdit(placeholderText="Optional, such as {camera}/{time:%Y%m%d_%H%M%S}_{track}.jpg")
        self.table_file = PathField("CSV file", "CSV (*.csv *.tsv)", placeholder="Optional: path, camera, time, track")
        fields = {"Name &pattern": self.pattern, "&CSV file": self.table_file}
        super().__init__(parent, "Add crops", TEXT, fields, "Index", lambda: session.index(self.order()))
        self.summary, self.examples = label(), QTableWidget(0, len(COLUMNS))
        self.examples.setAccessibleName("Examples")
        self.examples.setHorizontalHeaderLabels(["File", "Camera", "Time", "Track"])
        self.examples.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.examples.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.examples.setWordWrap(False)
        self.examples.verticalHeader().hide()
        self.examples.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.examples.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows.insertRow(3, self.summary)
        self.rows.insertRow(4, self.examples)
        self.resize(860, 580)
        self.reader, self.soon = Worker(self), QTimer(self, singleShot=True, interval=400)
        self.reader.failed.connect(self.show_problem)
        self.soon.timeout.connect(self.read)
        for edit in (self.pattern, self.table_file.edit):
            edit.textChanged.connect(lambda: self.soon.start())
        self.finished.connect(self.stop)
        self.read()

    def order(self) -> Order:
        return Order(self.folders, self.pattern.text().strip() or None, self.table_file.path)

    def read(self) -> None:
        self.cancel.set()
        order, cancel, self.cancel = self.order(), (event := Event()), event
        self.summary.setText("Reading names…")
        self.reader.submit(
            lambda: make_plan(self.session.case, order.folders, order.pattern, order.metadata, cancel).preview(),
            self.present,
        )

    def show_problem(self, problem: str) -> None:
        self.refuse(problem)
        self.summary.clear()
        self.examples.setRowCount(0)
        self.confirm.setEnabled(False)

    def present(self, seen: dict[str, Any]) -> None:
        lost = seen["unmatched_metadata"]
        self.problem.setText(printable(f"No file fits {counted(len(lost), 'row')}, such as {lost[0]}.") if lost else "")
        self.summary.setText(printable(preview_summary(seen)))
        self.confirm.setEnabled(True)
        self.examples.setRowCount(len(seen["examples"]))
        for row, example in enumerate(seen["examples"]):
            for column, name in enumerate(COLUMNS):
                self.examples.setItem(row, column, QTableWidgetItem(printable(example[name] or "unknown")))

    def stop(self) -> None:
        self.cancel.set()
        self.reader.close()
