"""The window's look, and widgets that show text as text."""

from __future__ import annotations

import html
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QLabel, QPushButton

from app.wording import printable
from faim_core.case.case import Crop

ACCENT, QUIET, LINE = QColor("#1d5fb8"), QColor("#566070"), QColor("#d5dae2")
CLOTHES_COLOUR, BODY_COLOUR = QColor("#a34f00"), QColor("#0b6e63")

SHEET = f"""
QLabel#title {{ font-size: 30pt; font-weight: 600; }}
QLabel#heading {{ font-size: 12pt; font-weight: 600; }}
QLabel#strong {{ font-weight: 600; }}
QLabel#quiet {{ color: {QUIET.name()}; }}
QFrame#banner {{ background: #fdecea; border-bottom: 1px solid #d9a09a; }}
QFrame#card {{ background: white; border: 1px solid {LINE.name()}; border-radius: 6px; }}
QPushButton {{ padding: 5px 12px; }}
QPushButton#primary {{ background: {ACCENT.name()}; color: white; border: 2px solid {ACCENT.name()};
    border-radius: 4px; font-weight: 600; }}
QPushButton#primary:hover, QPushButton#primary:focus {{ border-color: #0d3468; }}
QPushButton#primary:disabled {{ background: #9db2cf; border-color: #9db2cf; }}
QTabBar::tab {{ padding: 7px 18px; border: none; border-bottom: 3px solid transparent; }}
QTabBar::tab:selected {{ border-color: {ACCENT.name()}; }}
QFrame#notice {{ background: #fff6dd; }}
"""


def light_palette() -> QPalette:
    palette = QPalette(QColor("#f3f5f8"), QColor("#f3f5f8"))
    palette.setColor(QPalette.ColorRole.Highlight, ACCENT)
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    return palette


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """A label that never reads its text as markup."""
    widget = QLabel(printable(text), wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    return widget


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setObjectName(role)
    widget.clicked.connect(lambda: action())
    return widget


def tooltip(*lines: object) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup and escape the text."""
    return "<p style='white-space: pre'>" + "<br>".join(html.escape(printable(line)) for line in lines) + "</p>"


def when(crop: Crop) -> str:
    return crop.time[:16].replace("T", " ") if crop.time else ""


def crop_tooltip(crop: Crop) -> str:
    time = crop.time.replace("T", " ") if crop.time else "unknown"
    facts = [f"Camera: {crop.camera or 'unknown'}", f"Time: {time}", f"Reliability: {crop.reliability:.2f}"]
    return tooltip(crop.path, *facts, f"{crop.width} × {crop.height} pixels")


def to_pixmap(pixels: np.ndarray) -> QPixmap:
    height, width = pixels.shape[:2]
    return QPixmap.fromImage(QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy())


def draw_fitted(painter: QPainter, box: QRect, picture: QPixmap) -> QRect:
    """Draw a picture as large as fits in the middle of a box, and return where it went."""
    place = QRect(
        box.topLeft(), picture.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    )
    place.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawPixmap(place, picture)
    return place
