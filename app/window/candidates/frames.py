"""The frames of one sighting, all of which a verdict covers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListView, QVBoxLayout, QWidget

from app.window.crop_model import CropModel
from app.window.grid import Grid
from app.window.picture_actions import PictureActions
from app.window.subjects.listing import Candidate
from app.window.widgets import button, crop_caption, fill, label
from faim_core.case.records.crops import Crop
from faim_core.text import counted

SPLIT = "A verdict covers all of these. If some show someone else, select them and split them off."


class FrameGrid(Grid):
    """It reads each original, so that an altered or missing one says so."""

    def __init__(self, actions: PictureActions, tall: int) -> None:
        super().__init__(CropModel(actions.state, check_originals=True), "Frames of this sighting")
        self.picture_actions = actions
        self.case = actions.state.case
        self.reader = actions.state.worker()
        self.candidate: Candidate | None = None
        self.frames: list[Crop] = []
        self.resize_tiles(tall)
        self.menu_wanted.connect(self.show_menu)
        actions.state.gallery_changed.connect(self.reread)  # times or paths may have changed

    @property
    def selected(self) -> list[Crop]:
        return [self.frames[index.row()] for index in self.selectedIndexes()]

    def present(self, candidate: Candidate | None) -> None:
        before = self.candidate
        self.candidate = candidate
        if (before and before.frames) != (candidate and candidate.frames):
            self.show_frames([])
            self.reread()

    def reread(self) -> None:
        keys = self.candidate.frames if self.candidate else ()
        self.crops.forget()
        self.reader.submit(lambda _: self.case.crops(keys), self.show_frames)

    def show_frames(self, frames: list[Crop]) -> None:
        self.crops.show([crop.id for crop in frames])
        self.frames = frames

    def splitter_for(self, frames: Sequence[Crop]) -> Callable[[], None] | None:
        """What splits those off, if they can be."""
        candidate = self.candidate
        if not (candidate and 0 < len(frames) < len(candidate.frames)) or self.picture_actions.state.read_only:
            return None
        return lambda: self.picture_actions.review.split_off(candidate, [crop.key for crop in frames])

    def show_menu(self, crop: Crop, point: QPoint) -> None:
        split = self.splitter_for([crop])
        self.picture_actions.show_menu(crop, point, {"Split off this frame": split} if split else {})


class FramesDialog(QDialog):
    """There is one for each open case, since its grid has threads of its own."""

    def __init__(self, parent: QWidget, actions: PictureActions) -> None:
        super().__init__(parent)
        self.grid = FrameGrid(actions, 240)
        self.grid.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.heading = label(role="heading")
        self.split = button("Split off", self.split_off, "primary", "They become a candidate of their own")
        foot = fill(QHBoxLayout(), None, button("Close", self.reject), self.split)
        fill(QVBoxLayout(self), self.heading, label(SPLIT), self.grid, foot, grow=self.grid)
        self.setWindowTitle("Frames of this sighting")
        self.resize(1060, 660)
        self.grid.on_selection(self.enable)
        self.finished.connect(self.clear)
        actions.state.erased.connect(self.reject)

    def present(self, candidate: Candidate | None) -> None:
        if candidate:
            self.heading.setText(f"{counted(len(candidate.frames), 'frame')}: {crop_caption(candidate.crop)}")
            self.grid.present(candidate)
            self.enable()
            self.open()

    def clear(self) -> None:
        self.heading.clear()
        self.grid.present(None)

    def enable(self) -> None:
        frames = self.grid.selected
        self.split.setText(f"Split off {counted(len(frames), 'frame')}" if frames else "Split off")
        self.split.setEnabled(bool(self.grid.splitter_for(frames)))

    def split_off(self) -> None:
        if split := self.grid.splitter_for(self.grid.selected):
            split()
            self.accept()
