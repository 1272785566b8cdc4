"""Drawing a box round the person in a still."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from app.window.images import draw_fitted, fitted
from app.window.widgets import button, fill, label
from faim_core.case.records.keys import Box
from faim_core.case.records.subjects import LONGEST_NAME
from faim_core.text import printable

HINT = "Drag a box round the person, from head to feet. If the picture is already such a crop, just search."
SMALLEST = 4  # pixels; a smaller box is a slip of the hand


class Canvas(QWidget):
    def __init__(self, image: QImage) -> None:
        super().__init__()
        self.image = image
        self.start = QPoint()  # two opposite corners, in pixels of the still
        self.end = QPoint()
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("The still")

    @property
    def box(self) -> Box | None:
        width = abs(self.end.x() - self.start.x())
        height = abs(self.end.y() - self.start.y())
        if min(width, height) < SMALLEST:
            return None
        return Box(min(self.start.x(), self.end.x()), min(self.start.y(), self.end.y()), width, height)

    def in_still(self, event: QMouseEvent) -> QPoint:
        size = self.image.size()
        place = fitted(size, self.rect())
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
            draw_fitted(painter, self.rect(), self.image)
            if not self.box:
                return
            place = fitted(self.image.size(), self.rect())
            zoom = place.height() / self.image.height()
            outline = QRect(place.topLeft() + self.start * zoom, place.topLeft() + self.end * zoom)
            for pen in (QPen(QColor("black"), 4), QPen(QColor("yellow"), 2)):
                painter.setPen(pen)
                painter.drawRect(outline)


class BoxDialog(QDialog):
    """`then` gets the box, if one was drawn, and a new subject's name, which may be empty. None is the open subject."""

    def __init__(
        self,
        parent: QWidget,
        image: QImage,
        open_subject: str | None,
        is_same: bool,
        then: Callable[[Box | None, str | None], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Who is sought?")
        self.canvas = Canvas(image)
        self.name = QLineEdit(maxLength=LONGEST_NAME, placeholderText="Name the subject, such as: Striped jumper")
        self.name.setMinimumWidth(340)
        self.name.setAccessibleName("The subject's name")
        short = self.fontMetrics().elidedText(printable(open_subject or ""), Qt.TextElideMode.ElideRight, 200)
        self.same = QCheckBox(f"This is another picture of {short.replace('&', '&&')}")
        self.same.toggled.connect(self.name.setHidden)
        self.search = button("Search", self.accept, "primary")
        foot = fill(
            QHBoxLayout(), self.name, self.same, None, button("Cancel", self.reject), self.search, grow=self.name
        )
        fill(QVBoxLayout(self), label(HINT), self.canvas, foot, grow=self.canvas)
        self.same.setVisible(bool(open_subject))
        self.same.setChecked(is_same)
        self.search.setDefault(True)
        self.name.setFocus()
        self.accepted.connect(
            lambda: then(self.canvas.box, None if self.same.isChecked() else self.name.text().strip())
        )
        self.resize(960, 660)
