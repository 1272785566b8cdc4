"""The start page, the recent cases, and the form for a new one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from app.window.dialogs import MODELS, Form, PathField
from app.window.theme import remembered
from app.window.widgets import button, label, tooltip
from app.wording import explain, printable
from faim_core.case.case import Case
from faim_core.errors import FaimError
from resources import STARTER_MODEL

MOST_RECENT = 8


def recent_cases() -> list[str]:
    stored = remembered().value("recent", [], list)
    return stored if isinstance(stored, list) else []


def remember(folder: Path) -> None:
    remembered().setValue("recent", list(dict.fromkeys([str(folder), *recent_cases()]))[:MOST_RECENT])


class NewCase(Form):
    def __init__(self, parent: QWidget, then: Callable[[Case], object]) -> None:
        self.name, self.purpose = QLineEdit(), QLineEdit(placeholderText="Why this search is made")
        self.reference = QLineEdit(placeholderText="Optional: your own number for it")
        self.location = PathField("Keep the case in", None, str(user_documents_path()))
        self.model = PathField("Model", MODELS, placeholder="The starter model")
        fields: dict[str, QWidget] = {"&Name": self.name, "&Purpose": self.purpose, "&Reference": self.reference}
        fields |= {"&Location": self.location, "&Model": self.model}
        text = "A case is a folder that holds what was indexed, searched and decided."
        super().__init__(parent, "New case", text, fields, "Create", lambda: self.create_case(then))

    def create_case(self, then: Callable[[Case], object]) -> None:
        name = self.name.text().strip()
        if not (name and Path(name).name == name and self.location.path):
            return self.refuse("Give the case a location, and a name without slashes.")
        try:
            then(
                Case.create(
                    self.location.path / name,
                    self.purpose.text(),
                    self.model.path or STARTER_MODEL,
                    self.reference.text(),
                )
            )
        except (FaimError, OSError) as error:
            self.refuse(explain(error))


class StartPage(QWidget):
    sample_wanted = Signal()
    new_wanted = Signal()
    open_wanted = Signal()
    case_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.sample = button("Open the sample case", self.sample_wanted.emit, "primary")
        self.new, self.open = button("New case…", self.new_wanted.emit), button("Open a case…", self.open_wanted.emit)
        self.recent_heading, self.recent = label("Recent cases", "heading"), QListWidget()
        self.recent.setAccessibleName("Recent cases")
        self.recent.setSpacing(3)
        self.recent.setMaximumHeight(220)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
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
        column.addWidget(self.recent_heading)
        column.addWidget(self.recent)
        column.addWidget(
            label(
                "FAIM finds candidates for you to review; it identifies nobody. "
                "Your files are only read, and nothing leaves this computer.",
                "quiet",
            )
        )
        column.addStretch(3)
        QHBoxLayout(self).addWidget(page)
        self.list_recent()

    def choose(self, item: QListWidgetItem) -> None:
        self.case_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))

    def list_recent(self) -> None:
        self.recent.clear()
        for folder in map(Path, recent_cases()):
            item = QListWidgetItem(printable(f"{folder.name}  —  {folder.parent}"), self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(folder))
            item.setToolTip(tooltip(folder))
        for widget in (self.recent_heading, self.recent):
            widget.setVisible(self.recent.count() > 0)
