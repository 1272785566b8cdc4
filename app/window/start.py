"""The start page, and the list of recent cases behind it."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from app.window.style import button, label, tooltip
from app.wording import printable

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(user_config_path("faim", appauthor=False) / "window.ini"), QSettings.Format.IniFormat)


def recent_cases() -> list[str]:
    stored = settings().value("recent", [], list)
    return stored if isinstance(stored, list) else []


def remember(folder: Path) -> None:
    settings().setValue("recent", list(dict.fromkeys([str(folder), *recent_cases()]))[:MOST_RECENT])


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
