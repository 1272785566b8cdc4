"""Pictures side by side, zoomed and moved together."""

from __future__ import annotations

from itertools import permutations
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPixmap, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QGraphicsScene,
    QGraphicsView,
    QGridLayout,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from app.window.widgets import Notice, button, fill, label

SIDE = 1000  # each picture is scaled to fit a square, so that one place in the scene is one place on every body
NARROWEST = 250  # pixels; more pictures than fit are scrolled
MOST_ZOOM = 30


class Side(NamedTuple):
    name: str
    image: QImage
    warning: str  # if it is not the original


class Pane(QGraphicsView):
    def __init__(self, dialog: Compare, side: Side) -> None:
        super().__init__()
        self.dialog = dialog
        self.warning = Notice()
        self.setScene(QGraphicsScene(self))
        self.item = self.scene().addPixmap(QPixmap.fromImage(side.image))  # not smoothed, so no detail is made up
        self.item.setScale(SIDE / max(side.image.height(), side.image.width(), 1))
        self.item.setX(-side.image.width() * self.item.scale() / 2)
        self.setAccessibleName(side.name)
        self.setMinimumWidth(NARROWEST)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.dialog.zoom_by(1.25 ** (event.angleDelta().y() / 120))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.dialog.zoom_by(1)


class Compare(QDialog):
    """The last side is compared with the others. Those are several when they are a query's pictures."""

    def __init__(self, parent: QWidget, sides: list[Side]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self.zoom = 1.0
        self.panes = [Pane(self, side) for side in sides]
        self.extent = QRectF(0, 0, 1, 1)  # of all pictures together
        for pane in self.panes:
            self.extent |= pane.item.sceneBoundingRect()
        for pane in self.panes:
            pane.setSceneRect(self.extent)
        for one, other in permutations(self.panes, 2):
            if self.panes[-1] in (one, other):  # the last passes it on to the rest
                one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
                one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        row = QWidget()
        columns = QGridLayout(row)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setRowStretch(2, 1)
        for column, (pane, side) in enumerate(zip(self.panes, sides)):
            columns.addWidget(label(side.name), 0, column)
            columns.addWidget(pane.warning, 1, column)
            columns.addWidget(pane, 2, column)
            columns.setColumnStretch(column, 1)
            pane.warning.say(side.warning)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(row)
        scroller.horizontalScrollBar().rangeChanged.connect(lambda _, end: scroller.horizontalScrollBar().setValue(end))
        self.closer = button("Zoom in", lambda: self.zoom_by(1.5))
        farther = button("Zoom out", lambda: self.zoom_by(1 / 1.5))
        hint = label("Scroll to zoom and drag to move. Every picture follows.", "quiet", wrap=False)
        foot = fill(QHBoxLayout(), self.closer, farther, hint, None, button("Close", self.reject))
        fill(QVBoxLayout(self), scroller, foot)
        self.resize(1100, 660)

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1), MOST_ZOOM)
        width = min(pane.width() for pane in self.panes) - 8
        height = min(pane.height() for pane in self.panes) - 8
        scale = self.zoom * min(width / self.extent.width(), height / self.extent.height())
        first = self.panes[0]
        centre = first.mapToScene(first.viewport().rect().center())
        for pane in self.panes:
            pane.setTransform(QTransform.fromScale(scale, scale))
        for pane in self.panes:
            pane.centerOn(centre)
