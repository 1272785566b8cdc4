"""A large picture with its caption, and the arrow between two of them."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap, QPolygon
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from app.window.theme import colours
from app.window.widgets import draw_fitted, draw_lines, to_pixmap, tooltip
from app.wording import printable
from faim_core.matching.hits import HOP_NAMES


class Picture(QAbstractButton):
    """As large as there is room for."""

    def __init__(self) -> None:
        super().__init__()
        self.pixmap, self.caption = QPixmap(), [""]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(30, 70)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(60, 100)

    def present(self, pixels: np.ndarray | None, caption: list[str], tip: str) -> None:
        self.pixmap, self.caption = to_pixmap(pixels), [printable(line) for line in caption]
        self.setToolTip(tip)
        self.setAccessibleName(" ".join(self.caption))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() - 1)
            painter.setFont(font)
            box = self.rect().adjusted(0, 0, 0, -painter.fontMetrics().height() * len(self.caption) - 1)
            if not self.pixmap.isNull():
                draw_fitted(painter, box, self.pixmap)
            painter.setPen(colours["accent" if self.hasFocus() else "text"])
            draw_lines(painter, self.caption, QRect(0, box.bottom() + 2, self.width(), 0))


class Hop(QAbstractButton):
    """Says what two neighbouring pictures have in common, and how alike they are."""

    def __init__(self, space: str) -> None:
        super().__init__()
        self.name, self.similarity = HOP_NAMES[space], 0.0
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("clothes") + 6)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            tooltip(f"Similarity of {self.name}, from 0 (as strangers are) to 1.", "Click to compare the two.")
        )

    def sizeHint(self) -> QSize:
        return QSize(self.width(), 70)

    def present(self, similarity: float) -> None:
        self.similarity = similarity
        self.setAccessibleName(f"{self.name} {similarity:.2f}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours[self.name], 3 if self.hasFocus() else 1.6))
            painter.setBrush(colours[self.name])
            line = self.fontMetrics().height()
            tip = QPoint(self.width() - 3, self.height() // 2 - line)
            painter.drawLine(QPoint(2, tip.y()), tip)
            painter.drawPolygon(QPolygon([tip, tip + QPoint(-6, -3), tip + QPoint(-6, 3)]))
            draw_lines(painter, [self.name], QRect(0, tip.y() - line - 5, self.width(), 0))
            draw_lines(painter, [f"{self.similarity:.2f}"], QRect(0, tip.y() + 5, self.width(), 0))
