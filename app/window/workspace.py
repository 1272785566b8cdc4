"""An open case: the sidebar, four tabs, and the actions behind its menus."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMenu, QSplitter, QTabWidget, QVBoxLayout, QWidget

from app.window.actions.cameras import CameraActions
from app.window.actions.erasing import ErasureActions, ErasureForm
from app.window.actions.model import ModelActions
from app.window.actions.records import RecordActions
from app.window.actions.running import ActionBar
from app.window.actions.sources import SourceActions
from app.window.candidate_panel import CandidatePanel
from app.window.case_state import READ_ONLY, CaseState, Contents
from app.window.compare import Compare
from app.window.coverage import CoverageView
from app.window.dialogs import TextDialog
from app.window.gallery_page import GalleryPage
from app.window.picture_actions import PictureActions
from app.window.query_box import QueryBox
from app.window.results_page import ResultsPage
from app.window.search_list import SearchList
from app.window.sources_box import SourcesBox
from app.window.stills import StillActions
from app.window.subject_state import SubjectState
from app.window.theme import remembered
from app.window.timeline import Timeline
from app.window.widgets import Notice, fill
from faim_core.case.case import Case
from faim_core.case.methods.overview import Changes
from faim_core.case.records.settings import Filter

TABS = ("Gallery", "Results", "Timeline", "Coverage")


class Workspace(QWidget):
    def __init__(self, case: Case, changes: Changes) -> None:
        super().__init__()
        self.state = CaseState(case, changes, self)
        self.subject = SubjectState(self.state)

        self.action_bar = ActionBar(self.state)
        self.source_actions = SourceActions(self, self.action_bar)
        self.camera_actions = CameraActions(self, self.action_bar)
        self.record_actions = RecordActions(self, self.action_bar)
        self.model_actions = ModelActions(self, self.action_bar)
        self.erasure_actions = ErasureActions(self, self.action_bar)
        self.picture_actions = PictureActions(self, self.subject, self.erasure_actions)
        self.still_actions = StillActions(self, self.subject, self.source_actions)

        self.read_only = Notice()
        self.query = QueryBox(self.picture_actions, self.still_actions)
        self.searches = SearchList(self.subject)
        self.sources = SourcesBox(self.source_actions, self.erasure_actions)
        self.gallery = GalleryPage(self.state)
        self.results = ResultsPage(self.subject)
        self.panel = CandidatePanel(self.picture_actions)
        self.timeline = Timeline(self.state)
        self.coverage = CoverageView(self.state)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.tabs = QTabWidget()
        self.lay_out()
        self.connect_parts()
        self.setAcceptDrops(True)
        self.read_only.say(READ_ONLY if self.state.read_only else "")
        self.state.reload()

    def lay_out(self) -> None:
        self.splitter.addWidget(self.results)
        self.splitter.addWidget(self.panel)
        self.splitter.setSizes([5200, 4800])
        if isinstance(sizes := remembered().value("splitter"), QByteArray):
            self.splitter.restoreState(sizes)
        for name, page in zip(TABS, (self.gallery, self.splitter, self.timeline, self.coverage)):
            self.tabs.addTab(page, name)
        sidebar = QWidget()
        sidebar.setFixedWidth(16 * self.fontMetrics().height())
        fill(QVBoxLayout(sidebar), self.query, self.searches, self.sources, grow=self.searches, margin=8, spacing=10)
        body = QWidget()
        fill(QHBoxLayout(body), sidebar, self.tabs, grow=self.tabs, margin=0, spacing=0)
        fill(QVBoxLayout(self), self.read_only, self.action_bar, body, grow=body, margin=0, spacing=0)

    def connect_parts(self) -> None:
        self.gallery.grid.picked.connect(self.subject.begin)
        self.gallery.grid.menu_wanted.connect(self.picture_actions.show_menu)
        self.results.grid.menu_wanted.connect(self.picture_actions.show_menu)
        self.results.selected.connect(self.panel.present)
        self.panel.review.done.connect(self.results.grid.setFocus)
        self.coverage.chosen.connect(self.browse)
        self.subject.started.connect(self.show_results)
        self.subject.ended.connect(
            lambda: self.timeline.show_subject(self.subject.search.subject if self.subject.search else None)
        )
        self.state.contents_changed.connect(self.count_gallery)
        self.state.erased.connect(self.close_views)

    def show_results(self, at_once: bool) -> None:
        self.tabs.setCurrentWidget(self.splitter)
        if at_once:
            self.results.grid.setFocus()

    def count_gallery(self, contents: Contents) -> None:
        count = f"{contents.status.crops:,}"
        if self.state.only != Filter():
            count = f"{self.gallery.grid.crops.rowCount():,} of {count}"
        self.tabs.setTabText(0, f"Gallery ({count})")

    def browse(self, only: Filter) -> None:
        self.gallery.filters.present(only)
        self.state.limit(only)
        self.tabs.setCurrentWidget(self.gallery)

    def mark(self, verdict: str) -> None:
        """From the keyboard, and only on a candidate that is in view. The next one is then selected."""
        if self.results.isVisible():
            self.panel.review.mark(verdict)
            self.results.advance()

    def compare_with_query(self) -> None:
        if self.panel.candidate:
            self.picture_actions.compare_with_query(self.panel.candidate.crop)

    def close_views(self) -> None:
        """Close the dialogs and menus that may hold a picture or name that has been erased."""
        for dialog in self.findChildren(QDialog):
            if isinstance(dialog, Compare | ErasureForm | TextDialog):
                dialog.reject()
        for menu in self.findChildren(QMenu):
            menu.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the original
        event.accept()
        self.still_actions.take(event.mimeData())

    def finish(self) -> None:
        """Call this before it is deleted. It returns once every verdict and note is logged."""
        remembered().setValue("splitter", self.splitter.saveState())
        self.panel.review.save_note()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.state.close()
