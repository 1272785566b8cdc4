"""The start page, the recent cases, and the form for a new one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidgetItem, QVBoxLayout, QWidget

from app.window.dialogs import MODELS, Form, PathField
from app.window.jobs import Worker
from app.window.theme import remembered
from app.window.widgets import add_item, button, fill, label, plain_list
from faim_core.case.case import Case

PROMISE = (
    "FAIM finds candidates for you to review; it identifies nobody. "
    "Your files are only read, and nothing leaves this computer."
)
MOST_RECENT = 8


def recent_cases() -> list[str]:
    stored = remembered().value("recent", [], list)
    return stored if isinstance(stored, list) else []


def remember(folder: Path) -> None:
    remembered().setValue("recent", list(dict.fromkeys([str(folder), *recent_cases()]))[:MOST_RECENT])


class NewCase(Form):
    """`then` gets the new case's folder."""

    def __init__(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        self.then = then
        self.name = QLineEdit()
        self.purpose = QLineEdit(placeholderText="Why this search is made")
        self.reference = QLineEdit(placeholderText="Optional: your own number for it")
        self.location = PathField("Keep the case in", None, str(user_documents_path()))
        self.model = PathField("Model", MODELS, placeholder="The default model")
        fields = {
            "&Name": self.name,
            "&Purpose": self.purpose,
            "&Reference": self.reference,
            "&Location": self.location,
            "&Model": self.model,
        }
        text = "A case is a folder that holds what was indexed, searched and decided."
        super().__init__(parent, "New case", text, fields, "Create", self.create_case)
        self.worker = Worker(self)  # creating a case tries its model, which is slow
        self.worker.failed.connect(self.refuse)
        self.finished.connect(self.worker.close)

    def submit(self) -> None:
        """It stays open until the case exists."""
        self.problem.clear()
        self.create_case()

    def create_case(self) -> None:
        name = self.name.text().strip()
        location = self.location.path
        if not (name and Path(name).name == name and location):
            self.refuse("Give the case a location, and a name without slashes.")
            return
        purpose = self.purpose.text()
        model = self.model.path
        reference = self.reference.text()
        self.confirm.setEnabled(False)
        self.worker.submit(
            lambda _: Case.create(location / name, purpose, model, reference),
            self.open_case,
            lambda: self.confirm.setEnabled(True),
        )

    def open_case(self, case: Case) -> None:
        self.accept()
        self.then(case.folder)


class StartPage(QWidget):
    sample_wanted = Signal()
    new_wanted = Signal()
    open_wanted = Signal()
    case_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.sample = button("Open the sample case", self.sample_wanted.emit, "primary")
        self.new = button("New case…", self.new_wanted.emit)
        self.open = button("Open a case…", self.open_wanted.emit)
        self.recent_heading = label("Recent cases", "heading")
        self.recent = plain_list("Recent cases")
        self.recent.setSpacing(3)
        self.recent.setMaximumHeight(220)
        self.recent.itemClicked.connect(self.choose)
        self.recent.itemActivated.connect(self.choose)
        actions = QHBoxLayout()
        for widget in (self.sample, self.new, self.open):
            widget.setMinimumHeight(42)
            actions.addWidget(widget)
        page = QWidget()
        page.setFixedWidth(620)
        column = QVBoxLayout(page)
        column.setSpacing(14)
        column.addStretch(2)
        column.addWidget(label("FAIM", "title"))
        column.addWidget(label("Search for a person, even in other clothes, and see why.", "heading"))
        column.addLayout(actions)
        fill(column, self.recent_heading, self.recent, label(PROMISE, "quiet"))
        column.addStretch(3)
        QHBoxLayout(self).addWidget(page)
        self.list_recent()

    def choose(self, item: QListWidgetItem) -> None:
        self.case_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))

    def list_recent(self) -> None:
        self.recent.clear()
        for folder in map(Path, recent_cases()):
            add_item(self.recent, f"{folder.name}  —  {folder.parent}", str(folder), folder)
        for widget in (self.recent_heading, self.recent):
            widget.setVisible(self.recent.count() > 0)
