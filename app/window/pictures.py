"""A large picture with its caption, the arrow between two of them, and a bar."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPen, QPolygon
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from app.window.images import draw_fitted, draw_flags, draw_lines
from app.window.theme import colours
from app.window.widgets import tooltip
from faim_core.matching.hits import HOP_NAMES
from faim_core.text import printable

CROP_SHAPE = 2.5  # a usual crop's height over its width


def cells(box: QRect, count: int) -> list[QRect]:
    """A box divided for so many crops, in as many rows as lets them be largest."""

    def crop_height(columns: int) -> float:
        return min(box.height() / ceil(count / columns), CROP_SHAPE * box.width() / columns)

    if count < 2:
        return [box]
    columns = max(range(count, 0, -1), key=crop_height)
    width = box.width() // columns
    height = box.height() // ceil(count / columns)
    return [
        QRect(box.x() + place % columns * width, box.y() + place // columns * height, width - 1, height - 1)
        for place in range(count)
    ]


class Picture(QAbstractButton):
    """One image, or several side by side, as large as there is room for."""

    def __init__(self) -> None:
        super().__init__()
        self.images: list[QImage] = []
        self.caption: list[str] = []
        self.flags: list[str] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(30, 70)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(60, 100)

    def present(
        self, images: Sequence[QImage], caption: Sequence[str], tip: str = "", flags: Sequence[str] = ()
    ) -> None:
        self.images = list(images)
        self.caption = [printable(line) for line in caption]
        self.flags = list(flags)
        self.setToolTip(tip)
        self.setAccessibleName(" ".join(filter(None, [*self.caption, *flags])))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() - 1)
            painter.setFont(font)
            box = self.rect().adjusted(0, 0, 0, -painter.fontMetrics().height() * len(self.caption) - 4)
            for image, cell in zip(self.images, cells(box, len(self.images))):
                draw_fitted(painter, cell, image)
            draw_flags(painter, self.flags, box)
            painter.setPen(colours["accent" if self.hasFocus() else "text"])
            draw_lines(painter, self.caption, QRect(0, box.bottom() + 2, self.width(), 0))


class Meter(QWidget):
    """A short bar for a share from 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.share = 0.0
        self.setFixedSize(30, 8)

    def present(self, share: float) -> None:
        self.share = share
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours["line"])
            painter.fillRect(0, 0, round(self.share * self.width()), self.height(), colours["accent"])


class Hop(QAbstractButton):
    """Says what two neighbouring pictures have in common, and how alike they are."""

    def __init__(self, feature: str) -> None:
        super().__init__()
        self.name = HOP_NAMES[feature]
        self.similarity = 0.0
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("clothes") + 6)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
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
