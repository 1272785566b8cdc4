"""The start page, the recent cases, and the form for a new one."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_documents_path
from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QListWidgetItem, QVBoxLayout, QWidget

from app.window.dialogs import MODELS, PathField
from app.window.forms import WorkForm
from app.window.icons import application_icon, icon
from app.window.jobs import Worker
from app.window.theme import remembered
from app.window.widgets import Emblem, add_item, button, fill, label, plain_list, popup_menu
from faim_core.case.case import Case
from faim_core.text import printable


class Step(NamedTuple):
    glyph: str
    title: str
    text: str


STEPS = (
    Step("folder-plus-outline", "Add crops", "Make a case, and add folders of pictures that each show one person."),
    Step(
        "account-search-outline",
        "Search",
        "Choose “New subject” for a picture of the person sought, or double-click a crop.",
    ),
    Step(
        "check-circle-outline",
        "Review",
        "Mark each candidate as possible, unsure or excluded, and see why it is there.",
    ),
    Step("file-document-outline", "Report", "See the sightings on a timeline, and write a report that can be served."),
)
TAGLINE = "Search for a person, even in other clothes, and see why."
PROMISE = (
    "FAIM finds candidates for you to review; it identifies nobody. "
    "Your files are only read, and nothing leaves this computer."
)
MOST_RECENT = 8
UNFIT_IN_NAMES = re.compile(r'[<>:"/\\|?*\ufffd]')  # on any system that a case may be copied to
DEVICE_NAMES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)  # Windows keeps these
LONGEST_NAME = 200  # bytes


def folder_name(name: str) -> str:
    """The nearest name that every file system takes."""
    plain = UNFIT_IN_NAMES.sub("-", printable(name)).encode()[:LONGEST_NAME].decode(errors="ignore").strip(". ")
    return f"Case {plain}".strip() if not plain or DEVICE_NAMES.match(plain) else plain


def recent_cases() -> list[str]:
    stored = remembered().value("recent", [], list)
    return stored if isinstance(stored, list) else []


def remember(folder: Path) -> None:
    remembered().setValue("recent", list(dict.fromkeys([str(folder), *recent_cases()]))[:MOST_RECENT])


class NewCase(WorkForm):
    """`then` gets the new case's folder."""

    def __init__(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        self.then = then
        self.name = QLineEdit(placeholderText="Such as Op Harbour 14/2027")
        self.purpose = QLineEdit(placeholderText="Why this search is made. Every report states it")
        self.reference = QLineEdit(placeholderText="Optional: your own number for it")
        self.location = PathField("Keep the case in", None, str(remembered().value("location", user_documents_path())))
        self.model = PathField("Model", MODELS, placeholder="Optional: leave it empty, unless you were given one")
        self.whereabouts = label(role="quiet")
        fields = {
            "&Name": self.name,
            "&Purpose": self.purpose,
            "&Reference": self.reference,
            "&Location": self.location,
            "&Model": self.model,
        }
        text = "A case holds your work on one enquiry. Your footage stays where it is."
        super().__init__(parent, "New case", text, fields, "Create", self.create_case, "briefcase-plus-outline")
        self.rows.insertRow(5, "", self.whereabouts)
        self.use(Worker(self))  # creating a case tries its model, which is slow
        self.finished.connect(self.worker.close)
        self.name.textChanged.connect(self.show_whereabouts)
        self.show_whereabouts()

    def show_whereabouts(self) -> None:
        name = f" “{folder_name(self.name.text())}”" if self.name.text().strip() else ""
        self.whereabouts.setText(f"A new folder{name} is made there.")

    def create_case(self) -> None:
        name = self.name.text().strip()
        location = self.location.path
        if not (name and location):
            self.refuse("Say where to keep the case." if name else "Give the case a name.")
            return
        purpose = self.purpose.text()
        model = self.model.path
        reference = self.reference.text()
        folder = location / folder_name(name)
        self.run(lambda _: Case.create(folder, purpose, model, reference, name), self.open_case)

    def open_case(self, case: Case) -> None:
        remembered().setValue("location", str(case.folder.parent))
        self.then(case.folder)


def step_card(number: int, step: Step) -> QFrame:
    card = QFrame()
    card.setObjectName("card")
    title = label(f"{number}. {step.title}", "strong")
    head = fill(QHBoxLayout(), Emblem(icon(f"mdi6.{step.glyph}", "accent"), 22), title, grow=title)
    text = label(step.text, "quiet")
    text.setAlignment(Qt.AlignmentFlag.AlignTop)
    fill(QVBoxLayout(card), head, text, grow=text)
    return card


class StartPage(QWidget):
    sample_wanted = Signal()
    new_wanted = Signal()
    open_wanted = Signal()
    case_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.new = button("New case…", self.new_wanted.emit, "primary", icon="briefcase-plus-outline")
        self.open = button("Open a case…", self.open_wanted.emit, icon="folder-open-outline")
        self.sample = button("Open the sample case", self.sample_wanted.emit, icon="school-outline")
        self.recent_heading = label("Recent cases", "heading")
        self.recent = plain_list("Recent cases")
        self.recent.setSpacing(3)
        self.recent.setIconSize(QSize(18, 18))
        self.recent.itemClicked.connect(self.choose)
        self.recent.itemActivated.connect(self.choose)
        self.recent.customContextMenuRequested.connect(self.show_menu)
        for widget in (self.new, self.open, self.sample):
            widget.setMinimumHeight(42)
        words = fill(QVBoxLayout(), label("FAIM", "title"), label(TAGLINE, "heading"), spacing=0)
        head = fill(QHBoxLayout(), Emblem(application_icon(), 76), words, spacing=18)
        actions = fill(QHBoxLayout(), self.new, self.open, self.sample)
        steps = QHBoxLayout()
        for number, step in enumerate(STEPS, 1):
            steps.addWidget(step_card(number, step), 1)
        page = QWidget()
        page.setFixedWidth(780)
        column = fill(QVBoxLayout(page), None, head, actions, self.recent_heading, self.recent, steps, spacing=14)
        fill(column, label(PROMISE, "quiet"), None)
        column.setStretch(0, 2)
        column.setStretch(column.count() - 1, 3)
        QHBoxLayout(self).addWidget(page)
        self.list_recent()

    def choose(self, item: QListWidgetItem) -> None:
        self.case_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))

    def show_menu(self, point: QPoint) -> None:
        if item := self.recent.itemAt(point):
            folder = item.data(Qt.ItemDataRole.UserRole)
            menu = popup_menu(self)
            menu.addAction("Take off this list", lambda: self.forget(folder))
            menu.popup(self.recent.viewport().mapToGlobal(point))

    def forget(self, folder: str) -> None:
        remembered().setValue("recent", [other for other in recent_cases() if other != folder])
        self.list_recent()

    def list_recent(self) -> None:
        self.recent.clear()
        for folder in map(Path, recent_cases()):
            item = add_item(self.recent, f"{folder.name}  —  {folder.parent}", str(folder), folder)
            item.setIcon(icon("mdi6.briefcase-outline", "quiet"))
        self.recent.setFixedHeight(self.recent.count() * (self.recent.sizeHintForRow(0) + 6) + 10)
        for widget in (self.recent_heading, self.recent):
            widget.setVisible(self.recent.count() > 0)
