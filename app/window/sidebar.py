"""The left column: the case, the query and the sources."""

from __future__ import annotations

from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QProgressBar, QVBoxLayout, QWidget

from app.window import dialogs
from app.window.chains import Picture
from app.window.session import Contents, Session
from app.window.style import button, label, tooltip
from app.wording import counted, printable, tally
from faim_core.model.card import card_lines

if TYPE_CHECKING:
    from faim_core.case.indexing import Progress
    from faim_core.case.searching import Search

CLOTHES = {"any": "In any clothes", "same": "In the same clothes", "changed": "In other clothes"}


class QueryBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.picture = Picture()
        self.picture.setFixedHeight(190)
        self.picture.hide()
        self.hint = label("Click a crop in the gallery, or open an image of the person sought.", "quiet")
        self.open = button("Open an image…", lambda: dialogs.choose_image(self, lambda path: session.search([path])))
        self.clothes = QComboBox()
        self.clothes.setAccessibleName("Clothes sought")
        for value, text in CLOTHES.items():
            self.clothes.addItem(text, value)
        self.clothes.setCurrentIndex(self.clothes.findData(session.clothes))
        self.clothes.currentIndexChanged.connect(self.change_clothes)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (label("Query", "heading"), self.hint, self.picture, self.clothes, self.open):
            layout.addWidget(widget)
        session.search_ended.connect(self.show_query)

    def change_clothes(self) -> None:
        self.session.clothes = self.clothes.currentData()
        self.session.search()

    def show_query(self, search: Search | None) -> None:
        self.hint.setVisible(search is None)
        self.picture.setVisible(search is not None)
        if search:
            image = search.images[0]
            caption = [image.path.name, f"Reliability {search.query_reliability:.2f}"]
            self.picture.present(image.pixels, caption, tooltip(image.path))


class SourcesBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.started = session, 0.0
        self.skipped_files: list[dict[str, Any]] = []
        self.folders = QListWidget()
        self.folders.setAccessibleName("Sources")
        self.folders.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.folders.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.folders.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.folders.setMinimumHeight(40)
        self.tally, self.frames, self.stage = label(role="quiet"), label(), label()
        self.add = button(
            "Add a folder…", lambda: dialogs.choose_folder(self, "Add a folder of crops", self.index), "primary"
        )
        self.skipped = button("Skipped files", self.list_skipped)
        self.bar, self.cancel = QProgressBar(), button("Cancel", session.cancelled.set)
        self.bar.setAccessibleName("Indexing")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        widgets = (self.folders, self.tally, self.frames, self.skipped, self.stage, self.bar, self.cancel, self.add)
        for widget in (label("Sources", "heading"), *widgets):
            layout.addWidget(widget)
        self.skipped.hide()
        self.end_indexing(cancelled=False)
        session.contents_changed.connect(self.show_contents)
        session.progressed.connect(self.show_progress)
        session.indexing_ended.connect(self.end_indexing)

    def index(self, folder: Path) -> None:
        self.show_busy(True, "Starting")
        self.bar.setRange(0, 0)
        self.session.index([folder])

    def show_busy(self, busy: bool, stage: str) -> None:
        self.add.setVisible(not busy)
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)
        self.stage.setVisible(bool(stage))
        self.stage.setText(stage)

    def show_progress(self, progress: Progress) -> None:
        self.bar.setRange(0, progress.total)
        self.bar.setValue(progress.done)
        if not progress.done:
            self.started = monotonic()
            self.stage.setText(progress.stage)
            return
        left = (monotonic() - self.started) * (progress.total / progress.done - 1)
        time = counted(round(left / 60), "minute") if left > 60 else "under a minute"
        self.stage.setText(f"{progress.stage}: {progress.done:,} of {progress.total:,}, {time} left")

    def end_indexing(self, cancelled: bool) -> None:
        self.show_busy(False, "Cancelled. Add the folder again to go on from here." if cancelled else "")

    def show_contents(self, contents: Contents) -> None:
        self.folders.clear()
        for source in contents.status["sources"]:
            name = f"{Path(source['path']).name} ({source['found']:,}{'' if source['online'] else ', offline'})"
            item = QListWidgetItem(printable(name), self.folders)
            item.setToolTip(tooltip(source["path"], counted(source["found"], "file")))
        self.tally.setText(tally(contents.status))
        frames = contents.status["whole_frames"]
        self.frames.setText(f"{counted(len(frames), 'picture')} may be whole frames, in which no one would be found.")
        self.frames.setToolTip(tooltip(*frames[:10]))
        self.frames.setVisible(bool(frames))
        self.skipped_files = contents.status["skipped"]
        self.skipped.setVisible(bool(self.skipped_files))

    def list_skipped(self) -> None:
        dialogs.show_text(self, "Skipped files", [f"{file['path']}: {file['reason']}" for file in self.skipped_files])


class Sidebar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        case = session.case
        self.query, self.sources = QueryBox(session), SourcesBox(session)
        self.model = button(
            "About the model", lambda: dialogs.show_text(self, "Model card", card_lines(case.model.card))
        )
        self.setFixedWidth(16 * self.fontMetrics().height())
        layout = QVBoxLayout(self)
        layout.addWidget(self.query)
        layout.addSpacing(12)
        layout.addWidget(self.sources, 1)
        layout.addWidget(self.model)
