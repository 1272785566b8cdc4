"""One tile for each candidate. The selection follows the sightings, however the list changes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QListView

from app.window.case_state import CaseState
from app.window.crop_model import CropModel, Index, Tile
from app.window.grid import Grid
from app.window.subjects.listing import Candidate

STRANGERS = "From here on, no closer than strangers"
Flag = QItemSelectionModel.SelectionFlag


class CandidateModel(CropModel):
    divider_text = STRANGERS

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if index.row() == self.divider else super().flags(index)

    def replace(self, tiles: list[Tile | None]) -> None:
        """None is the line. Rows are reused, so that the view stays where it was scrolled to."""
        self.removeRows(len(tiles), self.rowCount() - len(tiles))
        self.numbers = [tile.crop.id if tile else 0 for tile in tiles]
        self.tiles = tiles
        self.divider = next((row for row, tile in enumerate(tiles) if not tile), None)
        self.insertRows(self.rowCount(), len(tiles) - self.rowCount())
        self.repaint()


class CandidateGrid(Grid):
    chosen = Signal()  # `selected` or `current` may have changed
    moved = Signal()  # by the user's own click or key

    def __init__(self, state: CaseState) -> None:
        self.tiles = CandidateModel(state, check_originals=False)
        super().__init__(self.tiles, "Candidates", headed=True)
        self.rows: list[Candidate | None] = []
        self.arranging = False
        self.setUniformItemSizes(False)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.on_selection(self.announce)
        self.selectionModel().currentChanged.connect(lambda *_: self.announce())

    @property
    def candidates(self) -> list[Candidate]:
        return list(filter(None, self.rows))

    @property
    def selected(self) -> list[Candidate]:
        return list(filter(None, (self.rows[row] for row in sorted(index.row() for index in self.selectedIndexes()))))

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

    def arrange(self, rows: list[Candidate | None], tiles: list[Tile | None]) -> None:
        selected = [candidate.key for candidate in self.selected]
        current = self.current
        places = [each and each.key for each in self.rows]
        self.arranging = True
        self.tiles.replace(tiles)
        self.rows = rows
        if places != [each and each.key for each in rows]:
            self.doItemsLayout()
            self.select_rows(self.rows_with(selected), self.rows_with([current.key] if current else []))
        self.arranging = False
        self.chosen.emit()

    def select_rows(self, rows: Sequence[int], current: Sequence[int]) -> None:
        """The view does not scroll."""
        selection = QItemSelection()
        for row in rows:
            selection.select(self.crops.index(row), self.crops.index(row))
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
