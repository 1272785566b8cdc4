"""The Gallery and Results tabs."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout, QWidget

from app.window.enquiry import PAGE, Enquiry
from app.window.filters import FilterBar
from app.window.grid import Grid
from app.window.session import Session
from app.window.theme import remembered
from app.window.widgets import Notice, button, fill, label
from app.wording import CAUTION, WEAK, counted
from faim_core.case.saved import Result

NO_CROPS = "No crops yet. Add a folder of person crops on the left, or drop one here."
NO_RESULTS = "Click a crop in the gallery to search for that person, or open, drop or paste a still."
SIGNS = {"possible": "✓ possible", "excluded": "✗ excluded", "unsure": "? unsure"}


class GalleryPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.grid = session, Grid(session, "Gallery", "Opening…")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(64, 256)
        self.slider.setSingleStep(16)
        self.slider.setAccessibleName("Thumbnail size")
        self.slider.setToolTip("Thumbnail size")
        self.slider.setFixedWidth(90)
        self.slider.valueChanged.connect(self.resize_tiles)
        self.slider.setValue(int(str(remembered().value("tiles", 128))))
        self.filters = FilterBar(session, self.slider)
        fill(QVBoxLayout(self), self.filters, self.grid, margin=0).setSpacing(0)
        self.filters.changed.connect(session.reload)
        session.gallery_changed.connect(self.show_crops)
        session.contents_changed.connect(self.explain_emptiness)
        session.indexing_changed.connect(self.explain_emptiness)

    def resize_tiles(self, tall: int) -> None:
        remembered().setValue("tiles", tall)
        self.grid.resize_tiles(tall)

    def show_crops(self, ids: list[int]) -> None:
        if not self.session.indexing:  # cameras, times or paths may have changed
            self.grid.crops.read.clear()
        self.grid.crops.show(ids)

    def explain_emptiness(self) -> None:
        empty = "Indexing. Crops appear here as they are done." if self.session.indexing else NO_CROPS
        self.grid.placeholder = (
            "No crop fits these limits. Widen them above." if self.session.status["indexed"] else empty
        )
        self.grid.viewport().update()


class ResultsPage(QWidget):
    selected = Signal(object)  # a result, or None

    def __init__(self, session: Session, enquiry: Enquiry) -> None:
        super().__init__()
        self.session, self.enquiry = session, enquiry
        self.current: Result | None = None
        self.grid, self.filters = Grid(session, "Results", NO_RESULTS, headlines=2), FilterBar(session)
        self.more = button("More", lambda: enquiry.refine(top=enquiry.settings.top + PAGE))
        self.more.setEnabled(False)
        self.weak, self.stale = Notice(), Notice(button("Search again", enquiry.run))
        self.rejected = Notice(button("Restore", lambda: enquiry.refine(rejected=())))
        legend = label(f"↑ is places gained over direct search. {CAUTION}", "quiet")
        foot = fill(QHBoxLayout(), legend, self.more, grow=legend, margin=6)
        fill(
            QVBoxLayout(self), self.filters, self.weak, self.rejected, self.stale, self.grid, foot, margin=0
        ).setSpacing(0)
        self.filters.changed.connect(lambda only: enquiry.refine(only=only))
        self.grid.selectionModel().currentChanged.connect(self.select)
        enquiry.started.connect(self.show_searching)
        enquiry.ended.connect(self.show_results)
        enquiry.verdicts_changed.connect(self.show_tiles)
        session.contents_changed.connect(self.show_notices)

    def show_searching(self, new: bool) -> None:
        """Another person's results go at once, so that they are never taken for the new query's."""
        if new:
            self.show_results()
            self.grid.placeholder = "Searching…"
        self.more.setEnabled(False)

    def show_notices(self) -> None:
        search = self.enquiry.search
        rejected = len(search.settings.rejected) if search else 0
        searched = search.gallery["crops"] if search else self.session.status["indexed"]
        self.weak.say(WEAK if search and search.weak else "")
        self.rejected.say(f"Without {counted(rejected, 'rejected link')}." if rejected else "")
        changed = searched != self.session.status["indexed"]
        self.stale.say(f"These results cover the {searched:,} crops that the gallery held then." if changed else "")

    def show_tiles(self) -> None:
        search, tiles = self.enquiry.search, []
        for result in search.results if search else []:
            assert search
            crop, gain = search.crops[result["path"]], result["direct_rank"] - result["rank"]
            judged = self.enquiry.verdicts.get(crop.sha256)
            tiles.append(
                (crop, [f"#{result['rank']}" + f"  ↑{gain:,}" * (gain > 0), SIGNS[judged.verdict] if judged else ""])
            )
        self.grid.selectionModel().blockSignals(True)
        self.grid.crops.show([crop.id for crop, _ in tiles], tiles)
        self.grid.selectionModel().blockSignals(False)

    def show_results(self) -> None:
        """The selected candidate stays selected, so that the effect of a refinement on it can be seen."""
        search, before = self.enquiry.search, self.current and self.current["path"]
        paths = [result["path"] for result in search.results] if search else []
        self.grid.placeholder = "No other crop fits. Widen the limits above." if search else NO_RESULTS
        self.show_tiles()
        self.show_notices()
        self.filters.present(self.enquiry.settings.only)
        self.more.setEnabled(bool(search and search.images) and len(paths) == self.enquiry.settings.top)
        self.grid.setCurrentIndex(self.grid.crops.index(paths.index(before) if before in paths else 0))
        self.select()

    def select(self) -> None:
        search, row = self.enquiry.search, self.grid.currentIndex().row()
        self.current = search.results[row] if search and 0 <= row < len(search.results) else None
        self.selected.emit(self.current)

    def advance(self) -> None:
        if (row := self.grid.currentIndex().row() + 1) < len(self.grid.crops.ids):
            self.grid.setCurrentIndex(self.grid.crops.index(row))
