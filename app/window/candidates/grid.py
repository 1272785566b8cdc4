"""One tile for each candidate. The selection follows the sightings, however the list changes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QListView

from app.window.case_state import CaseState
from app.window.crop_model import NOTHING, CropModel, Index, Loaded, Tile
from app.window.grid import Grid
from app.window.subjects.listing import Candidate

STRANGERS = "From here on, no closer than strangers"
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
Flag = QItemSelectionModel.SelectionFlag


class CandidateModel(CropModel):
    """A tile is worded only when it is painted."""

    divider_text = STRANGERS

    def __init__(self, state: CaseState, describe: Callable[[Candidate], Tile]) -> None:
        super().__init__(state, check_originals=False)
        self.describe = describe
        self.rows: list[Candidate | None] = []  # None is the line

    def at(self, row: int) -> Loaded:
        candidate = self.rows[row]
        return Loaded(self.describe(candidate), super().at(row).image) if candidate else NOTHING

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if index.row() == self.divider else SELECTABLE

    def replace(self, rows: list[Candidate | None]) -> None:
        """Rows are reused, so that the view stays where it was scrolled to."""
        self.removeRows(len(rows), self.rowCount() - len(rows))
        self.rows = rows
        self.numbers = [each.crop.id if each else 0 for each in rows]
        self.divider = next((row for row, each in enumerate(rows) if not each), None)
        self.insertRows(self.rowCount(), len(rows) - self.rowCount())


class CandidateGrid(Grid):
    chosen = Signal()  # `selected` or `current` may have changed
    moved = Signal()  # by the user's own click or key

    def __init__(self, state: CaseState, describe: Callable[[Candidate], Tile]) -> None:
        self.tiles = CandidateModel(state, describe)
        super().__init__(self.tiles, "Candidates", headed=True)
        self.arranging = False
        self.setUniformItemSizes(False)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.on_selection(self.announce)
        self.selectionModel().currentChanged.connect(lambda *_: self.announce())

    @property
    def rows(self) -> list[Candidate | None]:
        return self.tiles.rows

    @property
    def candidates(self) -> list[Candidate]:
        return list(filter(None, self.rows))

    @property
    def selected(self) -> list[Candidate]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return list(filter(None, (self.rows[row] for row in sorted(rows))))

    @property
    def current(self) -> Candidate | None:
        """The one of the selected that is shown large."""
        if self.selectionModel().isSelected(self.currentIndex()):
            return self.rows[self.currentIndex().row()]
        return next(iter(self.selected), None)

    def announce(self) -> None:
        if not self.arranging:
            self.moved.emit()
            self.chosen.emit()

    def rows_with(self, keys: Collection[str]) -> list[int]:
        wanted = set(keys)
        return [row for row, each in enumerate(self.rows) if each and not wanted.isdisjoint(each.frames)]

    def arrange(self, rows: list[Candidate | None]) -> None:
        selected = [candidate.key for candidate in self.selected]
        current = self.current
        places = [each and each.key for each in self.rows]
        self.arranging = True
        self.tiles.replace(rows)
        if places != [each and each.key for each in rows]:
            self.doItemsLayout()
            self.select_rows(self.rows_with(selected), self.rows_with([current.key] if current else []))
        self.arranging = False
        self.viewport().update()
        self.chosen.emit()

    def select_rows(self, rows: Sequence[int], current: Sequence[int]) -> None:
        """The view does not scroll."""
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            neighbours = [row for _, row in run]
            selection.select(self.crops.index(neighbours[0]), self.crops.index(neighbours[-1]))
        self.setAutoScroll(False)
        if current:
            self.selectionModel().setCurrentIndex(self.crops.index(current[0]), Flag.NoUpdate)
        self.selectionModel().select(selection, Flag.ClearAndSelect)
        self.setAutoScroll(True)

    def select(self, keys: Collection[str]) -> bool:
        """Select the sightings that have those crops, and bring them into view. Return whether any is listed."""
        rows = self.rows_with(keys)
        self.arranging = True
        self.select_rows(rows, rows)
        self.arranging = False
        if rows:
            self.scrollTo(self.crops.index(rows[0]))
        self.chosen.emit()
        return bool(rows)

    def after(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The one that follows the last of those."""
        rows = self.rows_with([candidate.key for candidate in candidates])
        return next(filter(None, self.rows[rows[-1] + 1 :]), None) if rows else None
