"""The Gallery tab."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from app.window.case_state import CaseState
from app.window.filters import FilterBar
from app.window.grid import Grid
from app.window.theme import remembered
from app.window.widgets import fill

NO_CROPS = "No crops yet. Add a folder of person crops on the left, or drop one here."


class GalleryPage(QWidget):
    def __init__(self, state: CaseState) -> None:
        super().__init__()
        self.state = state
        self.grid = Grid(state, "Gallery", "Opening…")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(64, 256)
        self.slider.setSingleStep(16)
        self.slider.setAccessibleName("Thumbnail size")
        self.slider.setToolTip("Thumbnail size")
        self.slider.setFixedWidth(90)
        self.slider.valueChanged.connect(self.resize_tiles)
        self.slider.setValue(int(str(remembered().value("tiles", 128))))
        self.filters = FilterBar(state, self.slider)
        fill(QVBoxLayout(self), self.filters, self.grid, margin=0, spacing=0)
        self.filters.changed.connect(state.limit)
        state.gallery_changed.connect(self.show_crops)
        state.contents_changed.connect(self.explain_emptiness)
        state.indexing_changed.connect(self.explain_emptiness)

    def resize_tiles(self, tall: int) -> None:
        remembered().setValue("tiles", tall)
        self.grid.resize_tiles(tall)

    def show_crops(self, numbers: list[int]) -> None:
        if not self.state.indexing:  # cameras, times or paths may have changed
            self.grid.crops.forget()
        self.grid.crops.show(numbers)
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
