"""Read-only tables of text, quick at any length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTableView

from app.window.widgets import tooltip
from faim_core.text import printable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Row = Sequence[str | QImage]
TOP = QModelIndex()
MEASURED = 30  # rows from which the columns take their widths
WIDEST = 200  # pixels, of a column that does not stretch


def holds_all(text: str, words: list[str]) -> bool:
    """The words, which are case-folded, may come in any order."""
    folded = text.casefold()
    return all(word in folded for word in words)


class Rows(QAbstractTableModel):
    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__()
        self.headings = headings
        self.rows: Sequence[Row] = []

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self.headings[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.rows[index.row()][index.column()]
        if isinstance(cell, QImage):
            return cell if role == Role.DecorationRole else None
        if role == Role.DisplayRole:
            return printable(cell)
        return tooltip(cell) if role == Role.ToolTipRole and cell else None


class Table(QTableView):
    """One row at a time is selected. The column that `stretches` takes the spare width."""

    selected = Signal()

    def __init__(self, name: str, headings: Sequence[str], stretches: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.cells = Rows(headings)
        self.stretches = stretches
        self.setModel(self.cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(MEASURED)
        header.setSectionResizeMode(stretches, header.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self.selected)

    @property
    def row(self) -> int | None:
        """The one that is selected."""
        ranges = self.selectionModel().selection()
        return ranges.first().top() if ranges.count() else None

    def present(self, rows: Sequence[Row], select: int | None = None) -> None:
        self.cells.beginResetModel()
        self.cells.rows = rows
        self.cells.endResetModel()
        for column in set(range(len(self.cells.headings))) - {self.stretches}:
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 14, WIDEST))
        if rows and select is not None:
            self.selectRow(select)
        self.selected.emit()
