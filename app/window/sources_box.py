"""The case's sources, what was found in them, and how far indexing is."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.actions.erasing import ErasureActions
from app.window.actions.sources import SourceActions
from app.window.case_state import Contents
from app.window.icons import icon
from app.window.progress import ProgressView
from app.window.remedies import for_window
from app.window.widgets import Notice, add_item, button, fill, label, plain_list, popup_menu, tooltip
from app.wording import tally
from faim_core.case.records.status import SourceStatus
from faim_core.jobs import Progress

MOST_ROWS = 4  # sources in view
PATH = Qt.ItemDataRole.UserRole


def source_text(source: SourceStatus) -> str:
    counts = f"{source.found:,}"
    if not source.online:
        counts += ", all offline"
    elif source.offline:
        counts += f", {source.offline:,} offline"
    return f"{Path(source.path).name} ({counts})"


class SourcesBox(QWidget):
    def __init__(self, actions: SourceActions, erasing: ErasureActions) -> None:
        super().__init__()
        self.state = actions.state
        self.source_actions = actions
        self.erasing = erasing
        self.folders = plain_list("Sources")
        self.folders.hide()
        self.folders.setIconSize(QSize(16, 16))
        self.folders.itemDoubleClicked.connect(lambda item: actions.add_folders([Path(item.data(PATH))]))
        self.folders.customContextMenuRequested.connect(self.show_menu)
        self.tally = label(role="quiet")
        self.warnings = Notice()
        self.progress = ProgressView(self.state.indexer, "Indexing")
        self.pause = button("Pause", self.toggle_pause)
        self.resume = button("Resume", self.start_again)
        self.add = button("Add a folder…", actions.choose_folder, "primary", icon="folder-plus-outline")
        self.add.setDisabled(self.state.read_only)
        self.skipped = button("Skipped…", actions.list_skipped, "small")
        head = fill(QHBoxLayout(), label("Sources", "heading"), None, self.skipped)
        controls = fill(QHBoxLayout(), self.pause, self.progress.cancel, self.resume, self.add)
        layout = fill(QVBoxLayout(self), head, self.folders, self.tally, self.warnings, margin=0, spacing=4)
        fill(layout, self.progress.stage, self.progress.bar, controls)
        self.skipped.hide()
        self.show_indexing()
        self.state.contents_changed.connect(self.show_contents)
        self.state.indexer.progressed.connect(self.show_progress)
        self.state.indexing_changed.connect(self.show_indexing)

    def show_menu(self, point: QPoint) -> None:
        item = self.folders.itemAt(point)
        if not item or self.state.read_only:
            return
        path = item.data(PATH)
        actions = self.source_actions
        menu = popup_menu(self)
        menu.addAction("Read it again…", lambda: actions.add_folders([Path(path)]))
        menu.addAction("Relink, if it has moved…", lambda: actions.relink(path))
        menu.addAction("Drop offline files…", lambda: actions.drop_offline(path))
        menu.addAction("Erase from the case…", lambda: self.erasing.erase(Path(path)))
        menu.popup(self.folders.viewport().mapToGlobal(point))

    def toggle_pause(self) -> None:
        process = self.state.indexing
        if not process:
            return
        if process.paused.is_set():
            process.paused.clear()
            self.pause.setText("Pause")
            self.progress.say("Going on…")
        else:
            process.paused.set()
            self.pause.setText("Resume")
            self.progress.say("Paused", held=True)

    def start_again(self) -> None:
        if self.state.unfinished:
            self.state.start_indexing(self.state.unfinished)

    def show_indexing(self) -> None:
        busy = bool(self.state.indexing)
        stopped = bool(self.state.unfinished) and not busy
        for widget in (self.progress.bar, self.pause, self.progress.cancel):
            widget.setVisible(busy)
        self.add.setVisible(not busy)
        self.resume.setVisible(stopped)
        self.pause.setText("Pause")
        self.progress.stage.setVisible(busy or stopped)
        self.progress.reset("Starting…" if busy else "Stopped. What was done is kept.")

    def show_progress(self, progress: Progress) -> None:
        self.progress.present(progress)

    def show_contents(self, contents: Contents) -> None:
        status = contents.status
        self.folders.clear()
        for source in status.sources:
            item = add_item(self.folders, source_text(source), source.path, source.path, "Right-click for more.")
            item.setIcon(icon("mdi6.folder-alert", "unsure") if source.offline else icon("mdi6.folder-outline"))
        self.folders.setVisible(bool(status.sources))
        self.folders.setFixedHeight(min(len(status.sources), MOST_ROWS) * self.folders.sizeHintForRow(0) + 6)
        self.tally.setVisible(bool(status.sources))
        self.tally.setText(tally(status))
        warnings = list(map(for_window, status.warnings))
        if status.whole_frames:
            warnings.append(
                f"Whole frames: {len(status.whole_frames):,}. A search finds nobody in them, only in crops."
            )
        if status.replaced:
            warnings.append(f"Files changed since they were indexed: {len(status.replaced):,}. Verify names them.")
        if status.blank:
            warnings.append(f"Pictures that are all one colour: {len(status.blank):,}.")
        if status.partly_read:
            warnings.append(f"Files that may be indexed only in part: {len(status.partly_read):,}. See Skipped.")
        self.warnings.say(*warnings)
        paths = [*status.whole_frames[:10], *status.replaced[:10], *status.blank[:10]]
        self.warnings.setToolTip(tooltip(*paths) if paths else "")
        self.skipped.setVisible(bool(status.skipped or status.partly_read))
