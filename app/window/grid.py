"""Virtual grids of thumbnails: the gallery and the results."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.window.style import ACCENT, QUIET, crop_tooltip, draw_fitted, to_pixmap, when
from app.wording import printable
from faim_core.case.case import Case, Crop
from faim_core.intake.decode import decode

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
PAGE = 32  # crops read from the case at a time
PICTURE = 128


class CropModel(QAbstractListModel):
    """Holds ids alone, and reads the rest a page at a time. `headlines` adds a first line to each caption."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.case = case
        self.ids: list[int] = []
        self.headlines: list[str] = []
        self.page = lru_cache(32)(self.read_page)

    def read_page(self, number: int) -> dict[int, tuple[Crop, QPixmap]]:
        crops = self.case.crops(self.ids[number * PAGE : (number + 1) * PAGE])
        return {id: (crops[id], to_pixmap(decode(jpeg))) for id, jpeg in self.case.thumbnails(crops).items()}

    def show(self, ids: list[int], headlines: list[str] | None = None) -> None:
        """A list that only grew keeps its scroll position and its selection."""
        self.page.cache_clear()
        if ids[: len(self.ids)] != self.ids:
            self.beginResetModel()
            self.ids, self.headlines = ids, headlines or []
            self.endResetModel()
        elif len(ids) > len(self.ids):
            self.beginInsertRows(QModelIndex(), len(self.ids), len(ids) - 1)
            self.ids, self.headlines = ids, headlines or []
            self.endInsertRows()
        elif ids:
            self.headlines = headlines or []
            self.dataChanged.emit(self.index(0), self.index(len(ids) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        wanted = (Role.DisplayRole, Role.DecorationRole, Role.ToolTipRole, Role.UserRole)
        if role not in wanted or not (entry := self.page(index.row() // PAGE).get(self.ids[index.row()])):
            return None
        crop, thumbnail = entry
        if role == Role.DisplayRole:
            facts = [crop.camera or crop.path.name, when(crop)]
            return "\n".join(map(printable, [*self.headlines[index.row() : index.row() + 1], *facts]))
        return thumbnail if role == Role.DecorationRole else crop_tooltip(crop) if role == Role.ToolTipRole else crop


class Tile(QStyledItemDelegate):
    def __init__(self, parent: QListView, headline: bool) -> None:
        super().__init__(parent)
        self.headline, self.line = headline, parent.fontMetrics().height()
        width = parent.fontMetrics().horizontalAdvance("2000-00-00 00:00") + 2
        self.size = QSize(width, PICTURE + 12 + (2 + headline) * self.line)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (thumbnail := index.data(Role.DecorationRole)) is None:
            return
        painter.save()
        box, selected = option.rect.adjusted(1, 1, -1, -1), option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(ACCENT, 2) if selected else Qt.PenStyle.NoPen)
            painter.setBrush(ACCENT.lighter(262))
            painter.drawRoundedRect(box, 5, 5)
        draw_fitted(painter, QRect(box.x() + 4, box.y() + 5, box.width() - 8, PICTURE), thumbnail)
        for number, line in enumerate(index.data().split("\n")):
            strong, font = self.headline and number == 0, QFont(option.font)
            font.setBold(strong)
            font.setPointSizeF(font.pointSizeF() - (not strong))
            painter.setFont(font)
            painter.setPen(option.palette.text().color() if strong else QUIET)
            place = QRect(box.x(), box.y() + PICTURE + 7 + number * self.line, box.width(), self.line)
            line = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, box.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, line)
        painter.restore()


class Grid(QListView):
    """`placeholder` says what to do while the grid is empty."""

    entered_by_key = Signal(QModelIndex)

    def __init__(self, case: Case, name: str, placeholder: str, headline: bool = False) -> None:
        super().__init__()
        self.placeholder, self.crops = placeholder, CropModel(case)
        self.setModel(self.crops)
        self.setItemDelegate(Tile(self, headline))
        self.setAccessibleName(name)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(5000)
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        self.setMouseTracking(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_by_key.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.crops.ids:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QUIET)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.placeholder)
