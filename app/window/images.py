"""From the core's pixels to Qt's, and drawing them. Any thread may make a QImage."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.window.theme import colours
from faim_core.case.case import Case
from faim_core.case.records.crops import ORIGINAL_WARNINGS, Crop, Original

if TYPE_CHECKING:
    import numpy as np

FLAG = QColor("#ffe9a8")  # in both themes, since it lies on a picture


class CropImage(NamedTuple):
    image: QImage  # of the original if that is intact, or else of the case's thumbnail; null if there is neither
    original: Original

    @property
    def flags(self) -> list[str]:
        """A word to draw on it, if it is not the original."""
        return [] if self.original == "intact" else [self.original]

    @property
    def warnings(self) -> list[str]:
        return [] if self.original == "intact" else [ORIGINAL_WARNINGS[self.original]]


def to_image(pixels: np.ndarray | None) -> QImage:
    if pixels is None:
        return QImage()
    height, width = pixels.shape[:2]
    data = pixels.tobytes()
    borrowed = QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)  # a copy, in the format that Qt draws fastest


def decoded(data: bytes) -> QImage:
    from faim_core.intake.decode import decode

    return to_image(decode(data))


def thumbnail_image(jpeg: bytes) -> QImage:
    """One of the case's own thumbnails. Qt reads it, so that the first ones need not wait for NumPy and Pillow."""
    return QImage.fromData(jpeg, "JPEG")  # type: ignore[arg-type]


def read_crop(case: Case, crop: Crop, tallest: int | None = None) -> CropImage:
    """Call this in a worker, since it reads and hashes the original."""
    picture = case.picture(crop)
    image = to_image(picture.pixels)
    if tallest and image.height() > tallest:
        image = image.scaledToHeight(tallest, Qt.TransformationMode.SmoothTransformation)
    return CropImage(image, picture.original)


def fitted(size: QSize, box: QRect) -> QRect:
    """As large as fits, in the middle of the box."""
    scaled = size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    place = QRect(box.topLeft(), scaled.expandedTo(QSize(1, 1)))
    place.moveCenter(box.center())
    return place


def draw_fitted(painter: QPainter, box: QRect, image: QImage) -> None:
    if not image.isNull():
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(fitted(image.size(), box), image)


def draw_lines(painter: QPainter, lines: Sequence[str], box: QRect) -> None:
    """Centred lines from the top of a box, each shortened to fit."""
    metrics = painter.fontMetrics()
    for number, line in enumerate(lines):
        place = QRect(box.x(), box.y() + number * metrics.height(), box.width(), metrics.height())
        shortened = metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, shortened)


def draw_flags(painter: QPainter, flags: Sequence[str], box: QRect) -> None:
    """Short warnings, on a band across the foot of a picture."""
    if not flags:
        return
    metrics = painter.fontMetrics()
    width = min(box.width(), max(map(metrics.horizontalAdvance, flags)) + 6)
    band = QRect(box.x() + (box.width() - width) // 2, 0, width, metrics.height() * len(flags))
    band.moveBottom(box.bottom())
    painter.fillRect(band, FLAG)
    painter.setPen(Qt.GlobalColor.black)
    draw_lines(painter, flags, band)


def draw_verdict(painter: QPainter, box: QRect, verdict: str) -> None:
    """A disc with a tick, a diamond with a question mark or a square with a cross, so that colour is not needed."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.topLeft())
    painter.scale(box.width() / 20, box.height() / 20)
    painter.setPen(QPen(colours["base"], 1))
    painter.setBrush(colours[verdict])
    stroke = QPen(colours["base"], 2.2, c=Qt.PenCapStyle.RoundCap)
    if verdict == "possible":
        painter.drawEllipse(1, 1, 18, 18)
        painter.setPen(stroke)
        painter.drawPolyline([QPoint(6, 10), QPoint(9, 13), QPoint(14, 7)])
    elif verdict == "excluded":
        painter.drawRect(2, 2, 16, 16)
        painter.setPen(stroke)
        painter.drawLines([QPoint(7, 7), QPoint(13, 13), QPoint(13, 7), QPoint(7, 13)])
    else:
        painter.drawPolygon([QPoint(10, -1), QPoint(21, 10), QPoint(10, 21), QPoint(-1, 10)])
        font = painter.font()
        font.setPixelSize(13)
        font.setBold(True)
        painter.setFont(font)
        painter.drawText(QRect(0, 0, 20, 20), Qt.AlignmentFlag.AlignCenter, "?")
    painter.restore()
