"""Virtual grids of thumbnails: the gallery and the results."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.window.session import Session
from app.window.theme import colours
from app.window.widgets import crop_tooltip, draw_fitted, draw_lines, to_pixmap, when
from app.wording import printable
from faim_core.case.case import Crop
from faim_core.intake.decode import decode

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
KEPT = 3000  # thumbnails in memory


class CropModel(QStringListModel):
    """Holds ids alone, and reads what is painted in the background. Its base counts rows without calling Python."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.case, self.reader = session.case, session.worker()
        self.ids: list[int] = []
        self.given: list[tuple[Crop, list[str]]] = []  # results come with their crops and captions
        self.read: OrderedDict[int, tuple[Crop | None, QPixmap]] = OrderedDict()
        self.lacking: set[int] = set()
        self.soon = QTimer(self, singleShot=True, interval=0)
        self.soon.timeout.connect(self.fetch)

    def show(self, ids: list[int], given: list[tuple[Crop, list[str]]] | None = None) -> None:
        """A list that only grew keeps its scroll position and its selection."""
        if ids[: len(self.ids)] != self.ids:
            self.removeRows(0, len(self.ids))
        self.ids, self.given = ids, given or []
        self.insertRows(self.rowCount(), len(ids) - self.rowCount())
        self.repaint()

    def repaint(self) -> None:
        self.dataChanged.emit(self.index(0), self.index(min(self.rowCount(), 2) - 1))  # a range redraws the whole view

    def fetch(self) -> None:
        wanted, self.lacking = self.lacking - self.read.keys(), set()

        def job() -> dict[int, tuple[Crop | None, np.ndarray | None]]:
            crops, jpegs = self.case.crops(wanted), self.case.thumbnails(wanted)
            return {id: (crops.get(id), decode(jpegs[id]) if id in jpegs else None) for id in wanted}

        def keep(found: dict[int, tuple[Crop | None, np.ndarray | None]]) -> None:
            self.read.update({id: (crop, to_pixmap(pixels)) for id, (crop, pixels) in found.items()})
            while len(self.read) > KEPT:
                self.read.popitem(last=False)
            self.repaint()

        if wanted and not self.reader.busy:  # the repaint after this one asks again for what is still lacking
            self.reader.submit(job, keep)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.DecorationRole, Role.ToolTipRole, Role.UserRole) or not index.isValid():
            return None
        if (id := self.ids[index.row()]) not in self.read:
            self.lacking.add(id)
            self.soon.start()
        crop, thumbnail = self.read.get(id, (None, None))
        crop, headlines = self.given[index.row()] if self.given else (crop, [])
        if role == Role.DecorationRole or not crop:
            return thumbnail if role == Role.DecorationRole else None
        if role == Role.DisplayRole:
            return "\n".join(map(printable, [*headlines, crop.camera or crop.path.name, when(crop)]))
        return crop_tooltip(crop) if role == Role.ToolTipRole else crop


class Tile(QStyledItemDelegate):
    def __init__(self, parent: Grid, headlines: int) -> None:
        super().__init__(parent)
        self.headlines, self.metrics, self.tall = headlines, parent.fontMetrics(), 128

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """Small tiles have no caption."""
        if self.tall < 100:
            return QSize(self.tall // 2 + 8, self.tall + 10)
        width = max(self.metrics.horizontalAdvance("2000-00-00 00:00") + 2, self.tall * 5 // 9)
        return QSize(width, self.tall + 12 + (2 + self.headlines) * self.metrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        box, selected = option.rect.adjusted(1, 1, -1, -1), option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours["accent"], 2) if selected else Qt.PenStyle.NoPen)
            painter.setBrush(colours["chosen"])
            painter.drawRoundedRect(box, 5, 5)
        if thumbnail := index.data(Role.DecorationRole):
            draw_fitted(painter, QRect(box.x() + 3, box.y() + 4, box.width() - 6, self.tall), thumbnail)
        lines, top = (index.data() or "").split("\n") if self.tall >= 100 else [], box.y() + self.tall + 6
        for strong, part in ((True, lines[: self.headlines]), (False, lines[self.headlines :])):
            font = QFont(option.font)
            font.setBold(strong)
            font.setPointSizeF(font.pointSizeF() - (not strong))
            painter.setFont(font)
            painter.setPen(colours["text" if strong else "quiet"])
            draw_lines(painter, part, QRect(box.x(), top, box.width(), 0))
            top += len(part) * self.metrics.height()
        painter.restore()


class Grid(QListView):
    """`placeholder` says what to do while the grid is empty."""

    picked = Signal(object)  # a crop, by a click or by Enter
    menu_wanted = Signal(object, QPoint)

    def __init__(self, session: Session, name: str, placeholder: str, headlines: int = 0) -> None:
        super().__init__()
        self.placeholder, self.crops, self.tile = placeholder, CropModel(session), Tile(self, headlines)
        self.setModel(self.crops)
        self.setItemDelegate(self.tile)
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        self.setMouseTracking(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.clicked.connect(self.pick)
        self.customContextMenuRequested.connect(self.ask_for_menu)

    def pick(self, index: QModelIndex) -> None:
        if crop := index.data(Role.UserRole):
            self.picked.emit(crop)

    def ask_for_menu(self, point: QPoint) -> None:
        if crop := self.indexAt(point).data(Role.UserRole):
            self.menu_wanted.emit(crop, self.viewport().mapToGlobal(point))

    def resize_tiles(self, tall: int) -> None:
        self.tile.tall = tall
        self.reset()

    def keyboardSearch(self, search: str) -> None:
        """Typing must not jump to a caption: that would read every crop."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.crops.ids:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours["quiet"])
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.placeholder)
