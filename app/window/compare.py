"""A dialog with any pictures side by side."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from app.window.viewer import Lens, LensControls, Pane
from app.window.widgets import Notice, button, fill, label

NARROWEST = 250  # pixels; more pictures than fit are scrolled


class Side(NamedTuple):
    name: str
    image: QImage
    flags: list[str]
    warnings: list[str]  # if it is not the original


class Compare(QDialog):
    """The last side is compared with the others. Those are several when they are a query's pictures."""

    def __init__(self, parent: QWidget, sides: list[Side]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self.lens = Lens(self)
        self.controls = LensControls(self.lens)
        self.panes = [Pane(self.lens) for _ in sides]
        for pane, side in zip(self.panes, sides):
            pane.setMinimumWidth(NARROWEST)
            pane.present(side.image, [side.name], flags=side.flags)
        self.warnings = Notice()
        row = QWidget()
        fill(QHBoxLayout(row), *self.panes, margin=0)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidget(row)
        scroller.horizontalScrollBar().rangeChanged.connect(lambda _, end: scroller.horizontalScrollBar().setValue(end))
        hint = label("Scroll to zoom and drag to move. Every picture follows.", "quiet", wrap=False)
        foot = fill(QHBoxLayout(), self.controls, hint, None, button("Close", self.reject))
        fill(QVBoxLayout(self), self.warnings, scroller, foot, grow=scroller)
        self.warnings.say(*(f"{side.name}: {warning}" for side in sides for warning in side.warnings))
        self.resize(1100, 660)
