"""Small parts that all views share. Each shows users' text as text."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QHBoxLayout, QLabel, QLayout, QPushButton, QWidget

from app.wording import printable
from faim_core.case.case import Crop

Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    widget = QLabel(printable(text), wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    return widget


def button(text: str, action: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setObjectName(role)
    widget.setAutoDefault(False)
    widget.setToolTip(tip and tooltip(tip))
    widget.clicked.connect(lambda: action())
    return widget


def fill(layout: Box, *parts: QWidget | QLayout | None, grow: QWidget | None = None, margin: int | None = None) -> Box:
    """None is a gap that stretches."""
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(part is grow))
    if margin is not None:
        layout.setContentsMargins(margin, margin, margin, margin)
    return layout


class Choice(QComboBox):
    """`chosen` is called for the user's choices only."""

    def __init__(self, name: str, options: Mapping[Any, str], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self.options: dict[Any, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return list(self.options)[self.currentIndex()] if self.options else None

    def select(self, value: Any) -> None:
        self.setCurrentIndex(list(self.options).index(value) if value in self.options else 0)

    def offer(self, options: Mapping[Any, str]) -> None:
        if options != self.options:
            value, self.options = self.value, dict(options)
            self.clear()
            self.addItems([printable(text) for text in options.values()])
            self.select(value)


class Notice(QFrame):
    """A coloured line with a message and perhaps one thing to do about it. It hides when it has nothing to say."""

    def __init__(self, action: QPushButton | None = None, role: str = "notice") -> None:
        super().__init__()
        self.setObjectName(role)
        self.message, self.action = label(), action
        fill(QHBoxLayout(self), self.message, *[action] * bool(action), grow=self.message, margin=6)
        self.hide()

    def say(self, text: str) -> None:
        self.message.setText(printable(text))
        self.setVisible(bool(text))


def tooltip(*lines: object) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup and escape the text."""
    return "<p style='white-space: pre'>" + "<br>".join(html.escape(printable(line)) for line in lines) + "</p>"


def when(crop: Crop) -> str:
    return crop.time[:16].replace("T", " ") if crop.time else ""


def crop_tooltip(crop: Crop) -> str:
    time = crop.time.replace("T", " ") if crop.time else "unknown"
    facts = [f"Camera: {crop.camera or 'unknown'}", f"Time: {time}", f"Reliability: {crop.reliability:.2f}"]
    facts = [*facts, f"{crop.width} × {crop.height} pixels"] if crop.width else ["No longer in the gallery"]
    return tooltip(crop.path, *facts)


def to_image(pixels: np.ndarray) -> QImage:
    height, width = pixels.shape[:2]
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def to_pixmap(pixels: np.ndarray | None) -> QPixmap:
    return QPixmap() if pixels is None else QPixmap.fromImage(to_image(pixels))


def fitted(size: QSize, box: QRect) -> QRect:
    """As large as fits, in the middle of the box."""
    place = QRect(box.topLeft(), size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    place.moveCenter(box.center())
    return place


def draw_fitted(painter: QPainter, box: QRect, picture: QPixmap) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawPixmap(fitted(picture.size(), box), picture)


def draw_lines(painter: QPainter, lines: list[str], box: QRect) -> None:
    """Centred lines from the top of a box, each shortened to fit."""
    step = painter.fontMetrics().height()
    for number, line in enumerate(lines):
        line = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(QRect(box.x(), box.y() + number * step, box.width(), step), Qt.AlignmentFlag.AlignCenter, line)
