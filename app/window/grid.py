"""Virtual grids of thumbnails: the gallery, the results, and a sighting's crops."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.window.case_state import CaseState
from app.window.crop_model import CropModel, Index, Role, Tile
from app.window.images import draw_fitted, draw_flags, draw_lines
from app.window.theme import colours

CAPTIONED = 100  # pixels; tiles that are less tall have no caption


class TilePainter(QStyledItemDelegate):
    def __init__(self, grid: Grid, headlines: int) -> None:
        super().__init__(grid)
        self.crops = grid.crops
        self.headlines = headlines
        self.metrics = grid.fontMetrics()
        self.tall = 128

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self.tall < CAPTIONED:
            return QSize(max(self.tall // 2, self.metrics.horizontalAdvance("altered")) + 8, self.tall + 10)
        width = max(self.metrics.horizontalAdvance("2000-00-00 00:00") + 2, self.tall * 5 // 9)
        return QSize(width, self.tall + 12 + (2 + self.headlines) * self.metrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        box = option.rect.adjusted(1, 1, -1, -1)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours["accent"], 2) if selected else Qt.PenStyle.NoPen)
            painter.setBrush(colours["chosen"])
            painter.drawRoundedRect(box, 5, 5)
        loaded = self.crops.at(index.row())
        picture = QRect(box.x() + 3, box.y() + 4, box.width() - 6, self.tall)
        draw_fitted(painter, picture, loaded.image)
        if loaded.tile:
            self.paint_words(painter, loaded.tile, option.font, picture.adjusted(-3, 0, 3, 0))
        painter.restore()

    def paint_words(self, painter: QPainter, tile: Tile, font: QFont, picture: QRect) -> None:
        small = QFont(font)
        small.setPointSizeF(font.pointSizeF() - 1)
        painter.setFont(small)
        draw_flags(painter, tile.flags, picture)
        if self.tall < CAPTIONED:
            return
        if tile.badge:
            corner = QRect(0, picture.y(), self.metrics.horizontalAdvance(tile.badge) + 4, self.metrics.height())
            corner.moveRight(picture.right() - 3)
            painter.fillRect(corner, colours["window"])
            painter.setPen(colours["text"])
            draw_lines(painter, [tile.badge], corner)
        caption = QRect(picture.x(), picture.bottom() + 3, picture.width(), 0)
        painter.setPen(colours["quiet"])
        draw_lines(painter, tile.details, caption.translated(0, self.headlines * self.metrics.height()))
        bold = QFont(font)
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(colours["text"])
        draw_lines(painter, tile.headlines, caption)


class Grid(QListView):
    """`placeholder` says what to do while the grid is empty."""

    picked = Signal(object)  # a crop, by a click or by Enter
    menu_wanted = Signal(object, QPoint)

    def __init__(
        self, state: CaseState, name: str, placeholder: str = "", headlines: int = 0, check_originals: bool = False
    ) -> None:
        super().__init__()
        self.placeholder = placeholder
        self.crops = CropModel(state, check_originals)
        self.tile_painter = TilePainter(self, headlines)
        self.setModel(self.crops)
        self.setItemDelegate(self.tile_painter)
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
        self.tile_painter.tall = tall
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
        if not self.crops.numbers:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours["quiet"])
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.placeholder)
