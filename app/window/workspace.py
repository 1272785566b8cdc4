"""An open case: the sidebar, four tabs, and the actions behind its menus."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMenu, QSplitter, QStackedWidget, QTabWidget, QVBoxLayout, QWidget

from app.window.actions.cameras import CameraActions
from app.window.actions.erasing import ErasureActions, ErasureForm
from app.window.actions.model import ModelActions
from app.window.actions.records import RecordActions
from app.window.actions.running import ActionBar
from app.window.actions.sources import SourceActions
from app.window.candidates.frames import FramesDialog
from app.window.candidates.invitation import Invitation
from app.window.candidates.page import CandidatesPage
from app.window.candidates.panel import CandidatePanel
from app.window.case_state import READ_ONLY, CaseState, Contents
from app.window.compare import Compare
from app.window.coverage import CoverageView
from app.window.dialogs import TextDialog
from app.window.gallery_page import GalleryPage
from app.window.icons import icon
from app.window.picture_actions import PictureActions
from app.window.sources_box import SourcesBox
from app.window.stills import StillActions
from app.window.subjects.actions import SubjectActions
from app.window.subjects.header import SubjectHeader
from app.window.subjects.listing import Listing
from app.window.subjects.review import Review
from app.window.subjects.sidebar import SubjectList
from app.window.subjects.state import SubjectState
from app.window.theme import remembered
from app.window.timeline import Timeline
from app.window.widgets import Notice, fill
from faim_core.case.case import Case
from faim_core.case.methods.overview import Changes
from faim_core.case.records.crops import Crop
from faim_core.case.records.settings import Filter
from faim_core.case.records.verdicts import Verdict

TABS = {"Candidates": "account-search", "Gallery": "image-multiple", "Timeline": "timeline-clock", "Coverage": "cctv"}


class Workspace(QWidget):
    changed = Signal()  # which menu entries apply may have

    def __init__(self, case: Case, changes: Changes) -> None:
        super().__init__()
        self.state = CaseState(case, changes, self)
        self.subject = SubjectState(self.state)
        self.listing = Listing(self.subject)
        self.review = Review(self.subject)
        self.awaited: Verdict | None = None  # whose sighting is selected once its subject is open

        self.action_bar = ActionBar(self.state)
        self.source_actions = SourceActions(self, self.action_bar)
        self.camera_actions = CameraActions(self, self.action_bar)
        self.record_actions = RecordActions(self, self.action_bar)
        self.model_actions = ModelActions(self, self.action_bar)
        self.erasure_actions = ErasureActions(self, self.action_bar)
        self.picture_actions = PictureActions(self, self.review, self.erasure_actions)
        self.still_actions = StillActions(self, self.subject, self.source_actions)
        self.subject_actions = SubjectActions(self, self.still_actions, self.record_actions.export)

        self.read_only = Notice()
        self.subjects = SubjectList(self.subject_actions)
        self.sources = SourcesBox(self.source_actions, self.erasure_actions)
        self.header = SubjectHeader(self.subject_actions, self.picture_actions)
        self.results = CandidatesPage(self.header, self.listing, self.review)
        self.panel = CandidatePanel(self.results, self.picture_actions)
        self.frames = FramesDialog(self, self.picture_actions)
        self.gallery = GalleryPage(self.picture_actions)
        self.timeline = Timeline(self.state)
        self.coverage = CoverageView(self.state)
        self.invitation = Invitation(self.still_actions, lambda: self.tabs.setCurrentWidget(self.gallery))
        self.candidates = QStackedWidget()
        self.splitter = QSplitter(childrenCollapsible=False)
        self.tabs: QTabWidget = QTabWidget(documentMode=True)
        self.lay_out()
        self.connect_parts()
        self.setAcceptDrops(True)
        self.read_only.say(READ_ONLY if self.state.read_only else "")

    def lay_out(self) -> None:
        self.splitter.addWidget(self.results)
        self.splitter.addWidget(self.panel)
        self.splitter.setSizes([5100, 4900])
        for name, splitter in self.splitters().items():
            if isinstance(sizes := remembered().value(name), QByteArray):
                splitter.restoreState(sizes)
        self.candidates.addWidget(self.invitation)
        self.candidates.addWidget(self.splitter)
        for name, page in zip(TABS, (self.candidates, self.gallery, self.timeline, self.coverage)):
            self.tabs.addTab(page, icon(f"mdi6.{TABS[name]}"), name)
        self.tabs.setCurrentWidget(self.gallery)
        sidebar = QWidget()
        sidebar.setFixedWidth(16 * self.fontMetrics().height())
        fill(QVBoxLayout(sidebar), self.subjects, self.sources, grow=self.subjects, margin=8, spacing=14)
        body = QWidget()
        fill(QHBoxLayout(body), sidebar, self.tabs, grow=self.tabs, margin=0, spacing=0)
        fill(QVBoxLayout(self), self.read_only, self.action_bar, body, grow=body, margin=0, spacing=0)

    def splitters(self) -> dict[str, QSplitter]:
        """By the names under which their sizes are remembered."""
        return {"splitter": self.splitter, "panel_splitter": self.panel.splitter}

    def connect_parts(self) -> None:
        grid = self.results.grid
        grid.menu_wanted.connect(self.show_tile_menu)
        grid.opened.connect(lambda: self.frames.present(grid.current))
        grid.chosen.connect(self.changed)
        self.picture_actions.frames_wanted.connect(self.frames.present)
        self.header.picture_chosen.connect(self.panel.comparison.show_query)
        self.subject_actions.opened.connect(self.show_candidates)
        self.subject.started.connect(self.show_candidates)
        self.subject.ended.connect(self.follow_subject)
        self.timeline.sighting_chosen.connect(self.open_sighting)
        self.timeline.subject_chosen.connect(self.subject_actions.open)
        self.coverage.chosen.connect(self.browse)
        self.tabs.currentChanged.connect(self.follow_tab)
        self.state.contents_changed.connect(self.count_gallery)
        self.state.contents_changed.connect(self.warm_up, Qt.ConnectionType.SingleShotConnection)
        self.state.erased.connect(self.close_views)

    @property
    def is_reviewing(self) -> bool:
        """Whether the candidates are in view. Keys that act on them do nothing otherwise."""
        return self.tabs.currentWidget() is self.candidates and bool(self.subject.search)

    def resume(self, subject: int | None) -> None:
        """Start reading the case, with that subject first if there is one."""
        if subject:
            self.subject.ended.connect(self.state.reload, Qt.ConnectionType.SingleShotConnection)
            self.subject.open(subject)
        else:
            self.state.reload()

    def warm_up(self) -> None:
        """Load the matcher before the first search needs it, but only once the first pictures are on the screen."""
        if not self.state.read_only:
            self.state.worker().submit(lambda _: self.state.case.warm_up())

    def selected_frames(self) -> tuple[str, ...]:
        return tuple(key for candidate in self.results.grid.selected for key in candidate.frames)

    def erase_selected(self) -> None:
        self.erasure_actions.erase(self.selected_frames())

    def show_tile_menu(self, crop: Crop, point: QPoint) -> None:
        """A tile stands for all its frames, and one of several that are selected for all of theirs."""
        if crop.key not in self.selected_frames():
            self.results.grid.select([crop.key])
        self.picture_actions.show_menu(crop, point, frames=self.selected_frames())

    def show_candidates(self) -> None:
        self.candidates.setCurrentWidget(self.splitter)
        self.tabs.setCurrentWidget(self.candidates)
        self.results.grid.setFocus()

    def follow_tab(self) -> None:
        for grid in (self.results.grid, self.gallery.grid):
            if grid.isVisible():
                grid.setFocus()
        self.changed.emit()

    def follow_subject(self) -> None:
        self.candidates.setCurrentWidget(self.splitter if self.subject.search else self.invitation)
        self.timeline.show_subject(self.subject.id)
        verdict = self.awaited
        self.awaited = None
        if verdict and verdict.subject == self.subject.id:
            self.results.reveal(verdict.crop.key, verdict.verdict)

    def open_sighting(self, verdict: Verdict) -> None:
        self.awaited = verdict
        self.subject_actions.open(verdict.subject)
        if not self.subject.searching:
            self.follow_subject()

    def count_gallery(self, contents: Contents) -> None:
        count = f"{contents.status.crops:,}"
        if self.state.only != Filter():
            count = f"{self.gallery.grid.crops.rowCount():,} of {count}"
        self.tabs.setTabText(self.tabs.indexOf(self.gallery), f"Gallery ({count})")

    def browse(self, only: Filter) -> None:
        self.gallery.filters.present(only)
        self.state.limit(only)
        self.tabs.setCurrentWidget(self.gallery)

    def resize_tiles(self, steps: int) -> None:
        slider = self.gallery.slider if self.gallery.isVisible() else self.results.slider
        slider.setValue(slider.value() + steps * slider.singleStep())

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
        """Start closing. It must not be deleted until `state.wait` has returned."""
        for name, splitter in self.splitters().items():
            remembered().setValue(name, splitter.saveState())
        self.panel.review.save_note()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.state.stop()
