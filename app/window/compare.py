"""Two pictures side by side, zoomed and moved together."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QDialog, QGraphicsScene, QGraphicsView, QHBoxLayout, QVBoxLayout, QWidget

from app.window.widgets import button, fill, label, to_pixmap

SIDE = 1000  # both pictures are scaled to fit a square, so that one place in the scene is one place on both bodies


class Pane(QGraphicsView):
    def __init__(self, dialog: Compare, pixels: np.ndarray, name: str) -> None:
        super().__init__()
        self.dialog, (height, width) = dialog, pixels.shape[:2]
        self.setScene(QGraphicsScene(-SIDE / 2, 0, SIDE, SIDE, self))
        self.item = self.scene().addPixmap(to_pixmap(pixels))  # not smoothed, so no detail is made up
        self.item.setScale(SIDE / max(height, width))
        self.item.setX(-width * self.item.scale() / 2)
        self.setAccessibleName(name)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.dialog.zoom_by(1.25 ** (event.angleDelta().y() / 120))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.dialog.zoom_by(1)


class Compare(QDialog):
    def __init__(self, parent: QWidget, sides: list[tuple[str, np.ndarray]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self.zoom = 1.0
        self.panes = [Pane(self, pixels, name) for name, pixels in sides]
        for one, other in (self.panes, self.panes[::-1]):
            one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        self.closer, self.farther = (
            button("Zoom in", lambda: self.zoom_by(1.5)),
            button("Zoom out", lambda: self.zoom_by(1 / 1.5)),
        )
        pair = QHBoxLayout()
        for pane, (name, _) in zip(self.panes, sides):
            pair.addLayout(fill(QVBoxLayout(), label(name), pane, grow=pane), 1)
        hint = label("Scroll to zoom and drag to move. Both follow.", "quiet", wrap=False)
        fill(
            QVBoxLayout(self),
            pair,
            fill(QHBoxLayout(), self.closer, self.farther, hint, None, button("Close", self.reject)),
        )
        self.resize(1100, 660)

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1), 30)
        scale = self.zoom * (min(min(pane.width(), pane.height()) for pane in self.panes) - 8) / SIDE
        centre = self.panes[0].mapToScene(self.panes[0].viewport().rect().center())
        for pane in self.panes:
            pane.setTransform(QTransform.fromScale(scale, scale))
        for pane in self.panes:
            pane.centerOn(centre)
