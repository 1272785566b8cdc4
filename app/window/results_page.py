"""The left half of the Results tab: one tile for each sighting that the search listed."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.crop_model import Tile
from app.window.filters import FilterBar
from app.window.grid import Grid
from app.window.subject_state import PAGE, SubjectState
from app.window.widgets import Notice, button, fill, label
from app.wording import CAUTION
from faim_core.case.records.crops import ORIGINAL_WARNINGS
from faim_core.case.records.results import Result
from faim_core.case.search.saved import Search
from faim_core.text import counted

NO_SEARCH = "Click a crop in the gallery to search for that person, or open, drop or paste a still."
LEGEND = f"× counts a sighting's crops, and ↑ its places gained over direct search. {CAUTION}"
WARNING_FLAGS = {warning: original for original, warning in ORIGINAL_WARNINGS.items()}


class ResultsPage(QWidget):
    selected = Signal(object)  # a Result, or None

    def __init__(self, subject: SubjectState) -> None:
        super().__init__()
        self.subject = subject
        self.state = subject.state
        self.current: Result | None = None
        self.grid = Grid(self.state, "Results", NO_SEARCH, headlines=3)
        self.filters = FilterBar(self.state)
        self.more = button("More", lambda: subject.refine(top=subject.settings.top + PAGE))
        self.more.setEnabled(False)
        self.warnings = Notice()
        self.stale = Notice(button("Search again", subject.refine))
        self.rejected = Notice(button("Restore", lambda: subject.refine(restore_links=True)))
        self.guided = Notice(button("Ignore verdicts", lambda: subject.refine(use_verdicts=False)))
        self.unguided = Notice(button("Use verdicts", lambda: subject.refine(use_verdicts=True)))
        notices = (self.warnings, self.guided, self.unguided, self.rejected, self.stale)
        for control in (self.filters, *(notice.action for notice in notices)):
            if control:
                control.setDisabled(self.state.read_only)
        legend = label(LEGEND, "quiet")
        foot = fill(QHBoxLayout(), legend, self.more, grow=legend, margin=6)
        fill(QVBoxLayout(self), self.filters, *notices, self.grid, foot, margin=0, spacing=0)
        self.filters.changed.connect(lambda only: subject.refine(only=only))
        self.grid.selectionModel().currentChanged.connect(self.select)
        subject.started.connect(self.show_searching)
        subject.ended.connect(self.show_results)
        subject.search_updated.connect(self.show_results)
        subject.verdicts_changed.connect(self.show_tiles)
        self.state.contents_changed.connect(self.show_contents)

    def show_searching(self, at_once: bool) -> None:
        """Another subject's results go at once, so that they are never taken for the new one's."""
        if at_once:
            self.show_results()
            self.grid.placeholder = "Searching…"
        self.more.setEnabled(False)

    def show_contents(self) -> None:
        self.show_notices()
        if not self.subject.wanted and self.subject.search:  # a source or camera may have another name now
            self.filters.present(self.subject.search.settings.only)

    def show_notices(self) -> None:
        search = self.subject.search
        status = self.state.status
        rejected = len(search.settings.rejected) if search else 0
        self.warnings.say(*(search.warnings if search else ()))
        self.guided.say(search.guidance.summary() if search else "")
        self.unguided.say("This search ignores the verdicts." if search and not search.settings.use_verdicts else "")
        self.rejected.say(f"Without {counted(rejected, 'crop')} of rejected links." if rejected else "")
        if search and status and search.gallery.crops != status.crops:
            self.stale.say(f"These results cover the {search.gallery.crops:,} crops that the gallery held then.")
        else:
            self.stale.hide()

    def tile_of(self, search: Search, result: Result) -> Tile:
        verdicts = self.subject.verdicts_on(result)
        gain = result.direct_rank - result.rank
        rank = f"#{result.rank}  ↑{gain:,}" if gain > 0 else f"#{result.rank}"
        crops = len(result.sighting)
        return Tile(
            crop=search.crops[result.crop],
            headlines=[rank, result.strength or "", verdicts.sign],
            badge=f"×{crops:,}",
            flags=[*(WARNING_FLAGS.get(warning, "see warning") for warning in result.warnings), *verdicts.flags()],
            remarks=[f"A sighting of {counted(crops, 'crop')}", *result.warnings, *verdicts.remarks()],
        )

    def show_tiles(self) -> None:
        search = self.subject.search
        tiles = [self.tile_of(search, result) for result in search.results] if search else []
        with QSignalBlocker(self.grid.selectionModel()):
            self.grid.crops.show([tile.crop.id for tile in tiles], tiles)

    def show_results(self) -> None:
        """The selected sighting stays selected, so that the effect of a refinement on it can be seen."""
        search = self.subject.search
        results = search.results if search else ()
        before = set(self.current.sighting if self.current else ())
        row = next((row for row, result in enumerate(results) if before.intersection(result.sighting)), 0)
        if not search:
            self.grid.placeholder = NO_SEARCH
        else:
            self.grid.placeholder = "No other crop fits. Widen the limits above." if all(search.images) else ""
        self.show_tiles()
        self.show_notices()
        if not self.subject.wanted:
            self.filters.present((search or self.subject).settings.only)
        is_full = bool(search and len(results) == search.settings.top)
        self.more.setEnabled(is_full and not self.state.read_only)
        self.grid.setCurrentIndex(self.grid.crops.index(row))
        self.select()

    def select(self) -> None:
        search = self.subject.search
        row = self.grid.currentIndex().row()
        self.current = search.results[row] if search and 0 <= row < len(search.results) else None
        self.selected.emit(self.current)

    def advance(self) -> None:
        row = self.grid.currentIndex().row() + 1
        if row < self.grid.crops.rowCount():
            self.grid.setCurrentIndex(self.grid.crops.index(row))
