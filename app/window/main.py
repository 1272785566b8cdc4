"""The main window: the start page or one open case, under a banner for errors."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from app.sample import is_sample, open_sample
from app.window import dialogs
from app.window.jobs import Worker
from app.window.session import Session
from app.window.start import StartPage, remember
from app.window.style import SHEET, button, label
from app.window.workspace import Workspace
from app.wording import printable
from faim_core.case.case import Case
from resources import SAMPLE_GALLERY

Key = QKeySequence.StandardKey


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label()
        layout = QHBoxLayout(self)
        layout.addWidget(self.message, 1)
        layout.addWidget(button("Dismiss", self.hide))
        self.hide()

    def say(self, text: str) -> None:
        self.message.setText(printable(text))
        self.show()


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.banner, self.start, self.pages, self.opener = Banner(), StartPage(), QStackedWidget(), Worker(self)
        self.pages.addWidget(self.start)
        self.setCentralWidget(centre := QWidget())
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.banner)
        layout.addWidget(self.pages, 1)
        self.setStyleSheet(SHEET)
        self.setWindowTitle("FAIM")
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 900)))

        self.opener.failed.connect(self.banner.say)
        self.start.sample_wanted.connect(lambda: self.opener.submit(open_sample, self.show_case))
        self.start.new_wanted.connect(self.new_case)
        self.start.open_wanted.connect(self.choose_case)
        self.start.case_chosen.connect(self.open_case)
        menu = self.menuBar().addMenu("&Case")
        entries: list[tuple[str, Key, Callable[[], object]]] = [
            ("&New…", Key.New, self.new_case),
            ("&Open…", Key.Open, self.choose_case),
            ("&Close", Key.Close, self.close_case),
            ("&Quit", Key.Quit, self.close),
        ]
        for text, key, action in entries:
            menu.addAction(text, QKeySequence(key), action)

    def new_case(self) -> None:
        dialogs.present(dialogs.NewCase(self, self.show_case))

    def choose_case(self) -> None:
        dialogs.choose_folder(self, "Open a case", self.open_case)

    def open_case(self, folder: Path) -> None:
        self.opener.submit(lambda: Case(folder), self.show_case)

    def show_case(self, case: Case) -> None:
        self.close_case()
        remember(case.folder)
        session = Session(case, self)
        session.clothes = "changed" if is_sample(case) else "any"
        session.failed.connect(self.banner.say)
        session.search_started.connect(self.banner.hide)
        self.workspace = Workspace(session)
        self.pages.setCurrentIndex(self.pages.addWidget(self.workspace))
        self.setWindowTitle(f"{printable(case.folder.name)} — FAIM")
        if is_sample(case):
            self.workspace.sidebar.sources.index(SAMPLE_GALLERY)

    def close_case(self) -> None:
        self.banner.hide()
        if self.workspace:
            self.workspace.session.close()
            self.pages.removeWidget(self.workspace)
            self.workspace.session.deleteLater()
            self.workspace.deleteLater()
            self.workspace = None
        self.start.list_recent()
        self.setWindowTitle("FAIM")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()  # the batch in hand is finished and saved out of sight
        self.opener.close()
        self.close_case()
        event.accept()
