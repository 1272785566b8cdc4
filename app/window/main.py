"""The main window: the start page or one open case, under a banner for errors."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from app.indexing_process import Order
from app.sample import is_sample, open_sample
from app.window import dialogs
from app.window.jobs import Worker
from app.window.menus import build_menus
from app.window.start import NewCase, StartPage, remember
from app.window.theme import apply_theme, remembered
from app.window.widgets import Notice, button, fill
from app.window.workspace import Workspace
from app.wording import printable
from faim_core.case.case import Case
from resources import SAMPLE_GALLERY


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.set_theme(str(remembered().value("theme", "light")))
        self.banner: Notice = Notice(button("Dismiss", lambda: self.banner.hide()), "banner")
        self.news: Notice = Notice(button("Dismiss", lambda: self.news.hide()))
        self.start, self.pages, self.opener = StartPage(), QStackedWidget(), Worker(self)
        self.pages.addWidget(self.start)
        self.setCentralWidget(centre := QWidget())
        fill(QVBoxLayout(centre), self.banner, self.news, self.pages, grow=self.pages, margin=0).setSpacing(0)
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 950)))
        if isinstance(geometry := remembered().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.case_actions = build_menus(self)
        self.close_case()
        self.opener.failed.connect(self.banner.say)
        self.start.sample_wanted.connect(lambda: self.opener.submit(open_sample, self.show_case))
        self.start.new_wanted.connect(self.new_case)
        self.start.open_wanted.connect(self.choose_case)
        self.start.case_chosen.connect(self.open_case)

    def set_theme(self, name: str) -> None:
        remembered().setValue("theme", name)
        self.setStyleSheet(apply_theme(name))
        if self.workspace:
            self.workspace.coverage.draw()

    def new_case(self) -> None:
        dialogs.present(NewCase(self, self.show_case))

    def choose_case(self) -> None:
        dialogs.choose_file(self, "Open a case", None, self.open_case)

    def open_case(self, folder: Path) -> None:
        self.opener.submit(lambda: Case(folder), self.show_case)

    def show_case(self, case: Case) -> None:
        self.close_case()
        remember(case.folder)
        self.workspace = page = Workspace(case)
        page.session.failed.connect(self.banner.say)
        page.enquiry.started.connect(self.banner.hide)
        page.chores.said.connect(self.news.say)
        page.chores.remodelled.connect(self.index_anew)
        self.pages.setCurrentIndex(self.pages.addWidget(page))
        self.setWindowTitle(printable(" — ".join(filter(None, [case.folder.name, case.about["reference"], "FAIM"]))))
        for action in self.case_actions:
            action.setEnabled(True)
        if is_sample(case):
            page.enquiry.settings = replace(page.enquiry.settings, clothes="changed")
            page.sidebar.query.show_query()
            page.session.index(Order((SAMPLE_GALLERY,)))

    def index_anew(self, case: Case) -> None:
        sources = self.workspace.session.status["sources"] if self.workspace else []
        self.show_case(case)
        if self.workspace and sources and not is_sample(case):
            self.workspace.session.index(Order(tuple(Path(source["path"]) for source in sources)))

    def close_case(self) -> None:
        self.banner.hide()
        self.news.hide()
        if self.workspace:
            self.workspace.finish()
            self.pages.removeWidget(self.workspace)
            self.workspace.deleteLater()
            self.workspace = None
        for action in self.case_actions:
            action.setEnabled(False)
        self.start.list_recent()
        self.setWindowTitle("FAIM")

    def closeEvent(self, event: QCloseEvent) -> None:
        remembered().setValue("geometry", self.saveGeometry())
        self.hide()  # verdicts and chores in hand are finished out of sight
        self.opener.close()
        self.close_case()
        event.accept()
