"""The Gallery tab: every crop, and the selected one large. Looking at one is no search."""

from __future__ import annotations

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.crop_model import CropModel
from app.window.filters import FilterBar
from app.window.grid import Grid
from app.window.images import CropImage, read_crop
from app.window.picture_actions import PictureActions
from app.window.viewer import Lens, LensControls, Pane
from app.window.widgets import button, crop_caption, crop_tooltip, fill, label, symbol
from faim_core.case.records.crops import Crop

NO_CROPS = "No crops yet. Choose “Add a folder” on the left, or drop a folder of person crops here."
HINT = "Click a crop to see it large. Double-click it to search for that person."


class CropPreview(QWidget):
    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        self.picture_actions = actions
        self.case = actions.state.case
        self.reader = actions.state.worker()
        self.crop: Crop | None = None
        lens = Lens(self)
        self.pane = Pane(lens)
        self.search = button("Search for this person", self.begin, "primary", icon="magnify")
        self.add = button(
            "Add to the open subject", self.join, tip="Search again with this picture as well", icon="image-plus"
        )
        controls = fill(QHBoxLayout(), None, LensControls(lens), None)
        fill(QVBoxLayout(self), controls, self.pane, label(HINT, "quiet"), self.search, self.add, grow=self.pane)
        self.setFixedWidth(20 * self.fontMetrics().height())
        actions.review.changed.connect(self.enable)
        actions.state.erased.connect(lambda: self.look_at(None))
        self.enable()

    def begin(self) -> None:
        if self.crop:
            self.picture_actions.subject.begin(self.crop)

    def join(self) -> None:
        self.picture_actions.subject.refine(add=self.crop)

    def enable(self) -> None:
        self.search.setEnabled(bool(self.crop) and not self.picture_actions.state.read_only)
        self.add.setVisible(bool(self.picture_actions.subject.search))
        self.add.setEnabled(bool(self.crop and self.picture_actions.may_join_query(self.crop)))

    def look_at(self, number: int | None) -> None:
        self.present([])
        numbers = [number] if number else []
        self.reader.submit(
            lambda _: [(crop, read_crop(self.case, crop)) for crop in self.case.crops(numbers)], self.present
        )

    def present(self, found: list[tuple[Crop, CropImage]]) -> None:
        self.crop = None
        self.pane.present(QImage(), ["", ""])
        for crop, read in found:
            self.crop = crop
            self.pane.present(
                read.image, [crop_caption(crop), crop.path.name], crop_tooltip(crop, *read.warnings), read.flags
            )
        self.enable()


class GalleryPage(QWidget):
    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        state = actions.state
        self.state = state
        self.grid = Grid(CropModel(state, check_originals=False), "Gallery", "Opening…")
        self.slider = self.grid.size_slider("tiles", 64)
        self.filters = FilterBar(state, symbol("view-grid-outline"), self.slider)
        self.preview = CropPreview(actions)
        browser = fill(QVBoxLayout(), self.filters, self.grid, spacing=0)
        fill(QHBoxLayout(self), browser, self.preview, margin=0, spacing=0)
        self.filters.changed.connect(state.limit)
        self.filters.done.connect(self.grid.setFocus)
        self.grid.on_selection(self.look)
        self.grid.opened.connect(actions.subject.begin)
        self.grid.menu_wanted.connect(actions.show_menu)
        state.gallery_changed.connect(self.show_crops)
        state.contents_changed.connect(self.explain_emptiness)
        state.indexing_changed.connect(self.explain_emptiness)

    def look(self) -> None:
        rows = [index.row() for index in self.grid.selectedIndexes()]
        self.preview.look_at(self.grid.crops.numbers[rows[0]] if rows else None)

    def show_crops(self, numbers: list[int]) -> None:
        self.grid.crops.show(numbers)
        if not self.state.indexing:  # cameras, times or paths may have changed
            self.grid.crops.forget()
            self.look()
        if self.filters.only != self.state.only:
            self.filters.present(self.state.only)

    def explain_emptiness(self) -> None:
        if self.state.status and self.state.status.crops:
            self.grid.placeholder = "No crop fits these limits. Widen them above."
        elif self.state.indexing:
            self.grid.placeholder = "Indexing. Crops appear here as they are done."
        else:
            self.grid.placeholder = NO_CROPS
        self.grid.viewport().update()
