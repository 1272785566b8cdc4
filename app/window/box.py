"""Drawing a box round the person in a still."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QVBoxLayout, QWidget

from app.window.widgets import button, draw_fitted, fill, fitted, label, to_pixmap
from faim_core.case.query import Box, QueryImage

SMALLEST = 4  # pixels; a smaller box is a slip of the hand


class Canvas(QWidget):
    def __init__(self, still: QueryImage) -> None:
        super().__init__()
        self.pixmap, self.start, self.end = to_pixmap(still.pixels), QPoint(), QPoint()  # corners, in the still
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("The still")

    @property
    def box(self) -> Box | None:
        (left, right), (top, bottom) = sorted([self.start.x(), self.end.x()]), sorted([self.start.y(), self.end.y()])
        return (left, top, right - left, bottom - top) if min(right - left, bottom - top) >= SMALLEST else None

    def in_still(self, event: QMouseEvent) -> QPoint:
        place, size = fitted(self.pixmap.size(), self.rect()), self.pixmap.size()
        point = ((event.position() - place.topLeft()) * (size.height() / place.height())).toPoint()
        return QPoint(min(max(point.x(), 0), size.width()), min(max(point.y(), 0), size.height()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.start = self.in_still(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.end = self.in_still(event)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_fitted(painter, self.rect(), self.pixmap)
            place = fitted(self.pixmap.size(), self.rect())
            for colour, width in (("black", 4), ("yellow", 2)) if self.box else ():
                painter.setPen(QPen(QColor(colour), width))
                zoom = place.height() / self.pixmap.height()
                painter.drawRect(QRect(place.topLeft() + self.start * zoom, place.topLeft() + self.end * zoom))


class BoxDialog(QDialog):
    def __init__(
        self, parent: QWidget, still: QueryImage, may_add: bool, then: Callable[[Box | None, bool], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Who is sought?")
        self.canvas, self.same = Canvas(still), QCheckBox("This is the person of the current query")
        self.search = button("Search", self.accept, "primary")
        hint = label(
            "Drag a box round the person, from head to feet. If the picture is already such a crop, just search."
        )
        foot = fill(QHBoxLayout(), self.same, None, button("Cancel", self.reject), self.search)
        fill(QVBoxLayout(self), hint, self.canvas, foot, grow=self.canvas)
        self.same.setVisible(may_add)
        self.search.setDefault(True)
        self.accepted.connect(lambda: then(self.canvas.box, self.same.isChecked()))
        self.resize(960, 660)
