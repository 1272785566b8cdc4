"""Painting one thumbnail with what is said of it, and the line that divides a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.window.crop_model import Index, Tile
from app.window.icons import icon
from app.window.images import draw_fitted, draw_flags, draw_lines, draw_verdict
from app.window.theme import colours

if TYPE_CHECKING:
    from app.window.grid import Grid

CAPTIONED = 100  # pixels; tiles that are less tall have no caption
MARK = 22  # pixels
DIMMED = 0.75  # the opacity of an excluded sighting


class TilePainter(QStyledItemDelegate):
    def __init__(self, grid: Grid, headed: bool) -> None:
        """`headed` leaves a line for each tile's headline."""
        super().__init__(grid)
        self.grid = grid
        self.crops = grid.crops
        self.lines = 3 if headed else 2
        self.metrics = grid.fontMetrics()
        self.tall = 128
        self.measure()

    def measure(self) -> None:
        """Once for each layout. Tiles with captions are widened to fill their row."""
        room = self.grid.maximumViewportSize().width() - self.grid.verticalScrollBar().sizeHint().width() - 4
        gap = 2 * self.grid.spacing()
        self.divider_size = QSize(room - gap, 2 * self.metrics.height())
        if self.tall < CAPTIONED:
            self.tile_size = QSize(max(self.tall // 2, self.metrics.horizontalAdvance("altered")) + 8, self.tall + 10)
            return
        least = max(self.metrics.horizontalAdvance("2000-00-00 00:00") + 2, self.tall * 5 // 9)
        columns = max(room // (least + gap), 1)
        self.tile_size = QSize(max(room // columns - gap, least), self.tall + 14 + self.lines * self.metrics.height())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.divider_size if index.row() == self.crops.divider else self.tile_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if index.row() == self.crops.divider:
            self.paint_divider(painter, option.rect)
        else:
            loaded = self.crops.at(index.row())
            verdict = loaded.tile.verdict if loaded.tile else None
            box = option.rect.adjusted(1, 1, -1, -1)
            picture = QRect(box.x() + 3, box.y() + 5, box.width() - 6, self.tall)
            self.paint_card(painter, box, option.state, verdict)
            painter.setOpacity(DIMMED if verdict == "excluded" else 1)
            draw_fitted(painter, picture, loaded.image)
            painter.setOpacity(1)
            if loaded.tile:
                self.paint_words(painter, loaded.tile, option.font, picture.adjusted(-3, 0, 3, 0))
        painter.restore()

    def paint_divider(self, painter: QPainter, box: QRect) -> None:
        text = f"  {self.crops.divider_text}  "
        painter.setPen(QPen(colours["quiet"], 1, Qt.PenStyle.DashLine))
        painter.drawLine(box.left(), box.center().y(), box.right(), box.center().y())
        painter.fillRect(self.metrics.boundingRect(box, Qt.AlignmentFlag.AlignCenter, text), colours["base"])
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def paint_card(self, painter: QPainter, box: QRect, state: QStyle.StateFlag, verdict: str | None) -> None:
        selected = state & QStyle.StateFlag.State_Selected
        ground = QColor(colours[verdict or ("chosen" if selected or state & state.State_MouseOver else "base")])
        outline = QPen(colours[verdict], 1) if verdict else QPen(Qt.PenStyle.NoPen)
        if verdict:
            ground.setAlpha(36)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colours["accent"], 3) if selected else outline)
        painter.setBrush(ground)
        if selected or verdict or state & state.State_MouseOver:
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 5, 5)  # the pen must not reach past the tile

    def paint_words(self, painter: QPainter, tile: Tile, font: QFont, picture: QRect) -> None:
        small = QFont(font)
        small.setPointSizeF(font.pointSizeF() - 1)
        painter.setFont(small)
        draw_flags(painter, tile.flags, picture)
        if self.tall < CAPTIONED:
            return
        corner = QRect(picture.x() + 4, picture.y(), MARK, MARK)
        if tile.verdict:
            draw_verdict(painter, corner, tile.verdict)
        if tile.note:
            icon("mdi6.note-text").paint(painter, corner.translated(0, MARK + 2).adjusted(2, 2, -2, -2))
        if tile.badge:
            badge = QRect(0, picture.y(), self.metrics.horizontalAdvance(tile.badge) + 4, self.metrics.height())
            badge.moveRight(picture.right() - 4)
            painter.fillRect(badge, colours["window"])
            painter.setPen(colours["text"])
            draw_lines(painter, [tile.badge], badge)
        caption = QRect(picture.x(), picture.bottom() + 3, picture.width(), 0)
        painter.setPen(colours["quiet"])
        draw_lines(painter, tile.details, caption.translated(0, (self.lines - 2) * self.metrics.height()))
        emphasis = QFont(font)
        emphasis.setBold(not tile.is_faint)
        painter.setFont(emphasis)
        painter.setPen(colours["text"])
        draw_lines(painter, [tile.headline], caption)
