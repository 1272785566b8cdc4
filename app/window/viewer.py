"""Large pictures that are zoomed, moved and brightened together."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from app.window.images import draw_flags, draw_lines, fitted
from app.window.theme import colours
from app.window.widgets import fill, slider, symbol, tool
from faim_core.text import printable

MOST_ZOOM = 30
ZOOM_STEP = 1.5
PIXELS_FROM = 2  # from this zoom on, pixels are shown as they are and not blended
STEPS_TO_DOUBLE = 4  # of the brightness
MIDDLE = QPointF(0.5, 0.5)


class Lens(QObject):
    """How pictures are looked at. `centre` is in fractions of a picture, so it is one place on every body."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = MIDDLE
        self.brightness = 0

    def zoom_by(self, factor: float, towards: QPointF | None = None) -> None:
        """The place `towards` stays where it is on the screen. Without one, the top does, since the head is there."""
        zoom = min(max(self.zoom * factor, 1), MOST_ZOOM)
        if towards is None:
            towards = QPointF(self.centre.x(), self.centre.y() - 0.5 / self.zoom)
        centre = towards + (self.centre - towards) * (self.zoom / zoom)
        self.zoom = zoom
        self.move_to(centre)

    def move_to(self, centre: QPointF) -> None:
        margin = 0.5 / self.zoom
        self.centre = QPointF(*(min(max(part, margin), 1 - margin) for part in (centre.x(), centre.y())))
        self.changed.emit()

    def brighten(self, brightness: int) -> None:
        self.brightness = brightness
        self.changed.emit()

    def reset(self) -> None:
        self.brightness = 0
        self.zoom_by(0)


def start_of(length: float, room: float, centre: float) -> float:
    """Where a picture begins along one side. It is centred if it fits, and otherwise leaves no gap."""
    if length <= room:
        return (room - length) / 2
    return min(max(room / 2 - centre * length, room - length), 0)


class Pane(QWidget):
    """One picture over its caption. The wheel zooms it, a drag moves it, and a double click zooms in or out."""

    def __init__(self, lens: Lens) -> None:
        super().__init__()
        self.lens = lens
        self.image = QImage()
        self.caption: list[str] = []
        self.flags: list[str] = []
        self.grabbed = QPointF()
        self.setMinimumSize(110, 150)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        lens.changed.connect(self.update)

    def present(self, image: QImage, caption: Sequence[str], tip: str = "", flags: Sequence[str] = ()) -> None:
        self.image = image
        self.caption = [printable(line) for line in caption]
        self.flags = list(flags)
        self.setToolTip(tip)
        self.setAccessibleName(", ".join(filter(None, [*self.caption, *flags])))
        self.update()

    def stage(self) -> QRectF:
        return QRectF(self.rect().adjusted(0, 0, 0, -len(self.caption) * self.fontMetrics().height() - 2))

    def place(self) -> QRectF:
        """Where the whole picture lies."""
        stage = self.stage()
        size = QSizeF(fitted(self.image.size(), stage.toRect()).size()) * self.lens.zoom
        left = start_of(size.width(), stage.width(), self.lens.centre.x())
        top = start_of(size.height(), stage.height(), self.lens.centre.y())
        return QRectF(QPointF(left, top), size)

    def fraction_at(self, point: QPointF) -> QPointF:
        place = self.place()
        return QPointF((point.x() - place.x()) / place.width(), (point.y() - place.y()) / place.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.lens.zoom_by(1.25 ** (event.angleDelta().y() / 120), self.fraction_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.grabbed = self.fraction_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.lens.move_to(self.lens.centre + self.grabbed - self.fraction_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.lens.zoom_by(3 if self.lens.zoom == 1 else 0, self.fraction_at(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        stage = self.stage().toRect()
        with QPainter(self) as painter:
            painter.fillRect(stage, colours["stage"])
            if not self.image.isNull():
                self.paint_image(painter)
            draw_flags(painter, [*self.flags, *(["brightness changed"] if self.lens.brightness else [])], stage)
            painter.setPen(colours["text"])
            draw_lines(painter, self.caption, stage.translated(0, stage.height() + 2))

    def paint_image(self, painter: QPainter) -> None:
        """It is brightened by adding it to itself, and darkened by a veil, so its own pixels are never changed."""
        place = self.place()
        gain = 2 ** (self.lens.brightness / STEPS_TO_DOUBLE)
        painter.save()
        painter.setClipRect(self.stage())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.lens.zoom < PIXELS_FROM)
        painter.drawImage(place, self.image)
        painter.fillRect(place, QColor.fromRgbF(0, 0, 0, max(1 - gain, 0)))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        while gain > 1:
            gain -= 1
            painter.setOpacity(min(gain, 1))
            painter.drawImage(place, self.image)
        painter.restore()


class LensControls(QWidget):
    def __init__(self, lens: Lens) -> None:
        super().__init__()
        self.closer = tool("magnify-plus-outline", "Zoom in", lambda: lens.zoom_by(ZOOM_STEP))
        self.farther = tool("magnify-minus-outline", "Zoom out", lambda: lens.zoom_by(1 / ZOOM_STEP))
        self.brightness = slider("Brightness", -STEPS_TO_DOUBLE, 2 * STEPS_TO_DOUBLE, lens.brighten)
        self.reset = tool("restore", "Reset zoom and brightness", lens.reset)
        parts = (self.farther, self.closer, symbol("brightness-6"), self.brightness, self.reset)
        fill(QHBoxLayout(self), *parts, margin=0, spacing=2)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        lens.changed.connect(lambda: self.brightness.setValue(lens.brightness))

    def step_brightness(self, steps: int) -> None:
        self.brightness.setValue(self.brightness.value() + steps)
