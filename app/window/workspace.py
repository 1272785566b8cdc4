"""An open case: the sidebar, four tabs, and the chains of the selected candidate."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QSplitter, QTabWidget, QWidget

from app.window.chains import ChainPanel
from app.window.chores import Chores
from app.window.crop_actions import CropActions
from app.window.enquiry import Enquiry
from app.window.pages import GalleryPage, ResultsPage
from app.window.session import Contents, Session
from app.window.sidebar import Sidebar
from app.window.tables import Coverage, Timeline
from app.window.theme import remembered
from app.window.widgets import fill
from faim_core.case.browsing import Filter
from faim_core.case.case import Case


class Workspace(QWidget):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self.session = session = Session(case, self)
        self.enquiry, self.chores = enquiry, chores = Enquiry(session), Chores(self, session)
        self.crop_actions = actions = CropActions(self, session, enquiry, chores)
        self.sidebar, self.chains = Sidebar(session, enquiry, actions), ChainPanel(session, enquiry, actions)
        self.gallery, self.results = GalleryPage(session), ResultsPage(session, enquiry)
        self.timeline, self.coverage, self.tabs = Timeline(session, enquiry), Coverage(session), QTabWidget()
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.results)
        self.splitter.addWidget(self.chains)
        self.splitter.setSizes([5200, 4800])
        pages = {
            "Gallery": self.gallery,
            "Results": self.splitter,
            "Timeline": self.timeline,
            "Coverage": self.coverage,
        }
        for name, page in pages.items():
            self.tabs.addTab(page, name)
        if isinstance(state := remembered().value("splitter"), QByteArray):
            self.splitter.restoreState(state)
        fill(QHBoxLayout(self), self.sidebar, self.tabs, grow=self.tabs, margin=0).setSpacing(0)
        self.setAcceptDrops(True)

        self.gallery.grid.picked.connect(enquiry.begin)
        for grid in (self.gallery.grid, self.results.grid):
            grid.menu_wanted.connect(actions.show_menu)
        self.results.selected.connect(self.chains.present)
        self.chains.review.done.connect(self.results.grid.setFocus)
        self.coverage.chosen.connect(self.browse)
        enquiry.started.connect(self.show_results)
        session.contents_changed.connect(self.count_gallery)
        chores.erased.connect(self.forget_pictures)
        session.reload()

    def show_results(self, new: bool) -> None:
        self.tabs.setCurrentWidget(self.splitter)
        if new:
            self.results.grid.setFocus()

    def count_gallery(self, contents: Contents) -> None:
        shown, total = len(self.gallery.grid.crops.ids), contents.status["indexed"]
        self.tabs.setTabText(
            0, f"Gallery ({total:,})" if self.session.only == Filter() else f"Gallery ({shown:,} of {total:,})"
        )

    def browse(self, only: Filter) -> None:
        self.gallery.filters.present(only)
        self.session.reload(only)
        self.tabs.setCurrentWidget(self.gallery)

    def judge(self, verdict: str) -> None:
        """From the keyboard, and only on a candidate that is in view. The next one is then selected."""
        if self.results.isVisible():
            self.chains.review.judge(verdict)
            self.results.advance()

    def forget_pictures(self) -> None:
        """What was erased must leave the screen as well."""
        self.crop_actions.held = None
        self.results.grid.crops.read.clear()
        if self.enquiry.search:
            self.enquiry.reopen(self.enquiry.search.id)
        self.enquiry.read_history()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the original
        event.accept()
        self.crop_actions.take(event.mimeData())

    def finish(self) -> None:
        remembered().setValue("splitter", self.splitter.saveState())
        self.chains.review.save_note()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.session.close()
