"""The main window: the start page or one open case, under a banner for errors."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from app.indexing_process import IndexFolders
from app.sample import is_sample, open_sample
from app.window import dialogs
from app.window.jobs import Worker
from app.window.menus import Menus
from app.window.start import NewCase, StartPage, remember
from app.window.theme import apply_theme, remembered
from app.window.widgets import Notice, button, fill
from app.window.workspace import Workspace
from faim_core.case.case import Case
from faim_core.case.methods.overview import Changes
from faim_core.errors import FaimError
from faim_core.text import printable
from resources import SAMPLE_GALLERY

SAMPLE = "These rendered people change their clothes. Double-click one, to search for them in other clothes."
OPENING = "Opening the case. One from an earlier FAIM is converted first, which can take half a minute."


class Opened(NamedTuple):
    case: Case
    changes: Changes
    subject: int | None  # the newest
    problem: str  # why an old case could not be converted; it can still be read


def prepare(case: Case) -> Opened:
    """Call this in a worker."""
    problem = ""
    try:
        case.upgrade()
    except FaimError as error:
        problem = str(error)
    changes = case.changes()
    return Opened(case, changes, max((subject.id for subject in case.subject_searches()), default=None), problem)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.set_theme(str(remembered().value("theme", "light")))
        self.banner: Notice = Notice(button("Dismiss", lambda: self.banner.hide()), "banner")
        self.news: Notice = Notice(button("Dismiss", lambda: self.news.hide()), "info")
        self.opener = Worker(self)
        self.closer = Worker(self)
        self.start = StartPage()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start)
        centre = QWidget()
        fill(QVBoxLayout(centre), self.banner, self.news, self.pages, grow=self.pages, margin=0, spacing=0)
        self.setCentralWidget(centre)
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 950)))
        if isinstance(geometry := remembered().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.menus = Menus(self)
        self.close_case()
        self.opener.failed.connect(self.banner.say)
        self.start.sample_wanted.connect(lambda: self.open_with(open_sample))
        self.start.new_wanted.connect(self.new_case)
        self.start.open_wanted.connect(self.choose_case)
        self.start.case_chosen.connect(self.open_case)

    def set_theme(self, name: str) -> None:
        remembered().setValue("theme", name)
        self.setStyleSheet(apply_theme(name))
        if self.workspace:
            self.workspace.panel.review.draw_icons()

    def new_case(self) -> None:
        dialogs.present(NewCase(self, self.open_case))

    def choose_case(self) -> None:
        dialogs.choose_file(self, "Open a case", None, self.open_case)

    def open_case(self, folder: Path) -> None:
        self.open_with(lambda: Case.open(folder))

    def open_with(self, get_case: Callable[[], Case]) -> None:
        self.news.say(OPENING)
        self.opener.submit(lambda _: prepare(get_case()), self.show_case, self.news.hide)

    def show_case(self, opened: Opened) -> None:
        case = opened.case
        self.close_case()
        remember(case.folder)
        page = Workspace(case, opened.changes)
        self.workspace = page
        page.state.failed.connect(self.banner.say)
        page.state.said.connect(self.news.say)
        page.subject.started.connect(self.banner.hide)
        page.changed.connect(self.menus.enable)
        self.pages.setCurrentIndex(self.pages.addWidget(page))
        self.setWindowTitle(printable(" — ".join(filter(None, [case.name, case.reference, "FAIM"]))))
        page.resume(opened.subject)
        self.menus.enable()
        self.banner.say(opened.problem)
        if is_sample(case) and not page.state.read_only:
            page.subject.first_clothes = "changed"
            page.subject.started.connect(self.news.hide)
            self.news.say("" if opened.subject else SAMPLE)
            page.state.start_indexing(IndexFolders((SAMPLE_GALLERY,)))

    def close_case(self) -> None:
        """Verdicts and case actions in hand are finished out of sight."""
        self.banner.hide()
        self.news.hide()
        if page := self.workspace:
            page.finish()
            self.pages.removeWidget(page)
            self.closer.enqueue(lambda _: page.state.wait(), lambda _: page.deleteLater())
            self.workspace = None
        self.menus.enable()
        self.start.list_recent()
        self.setWindowTitle("FAIM")

    def closeEvent(self, event: QCloseEvent) -> None:
        remembered().setValue("geometry", self.saveGeometry())
        self.hide()
        self.close_case()
        for form in self.findChildren(NewCase):
            form.reject()
        self.opener.close()
        self.closer.close()
        event.accept()
