"""A chart with a lane for each camera under a time axis, which can be dragged and zoomed."""

from __future__ import annotations

from itertools import groupby

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from app.window.theme import colours
from faim_core.case.records.time_axis import MINUTE, Period, ticks
from faim_core.text import printable

Align = Qt.AlignmentFlag
UNKNOWN_CAMERA = "Unknown camera"
NO_ZONE = "zone unknown"
ZOOM = 2.0  # of one step
WIDEST_NAME = 170  # pixels
GAP = 8


class LaneChart(QAbstractScrollArea):
    """What has no time goes in a column at the right. Subclasses paint the lanes, and say what is at a point."""

    view_changed = Signal()
    lane_heights = (26, 56)  # the least and the most, in pixels
    shortest = MINUTE  # period that zooming can reach

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.names: list[str] = []
        self.zones: list[str] = []  # to write under the names; empty while all lanes agree
        self.names_width = 0
        self.untimed_width = 0
        self.bounds: Period | None = None  # of all that has a time; None if nothing has
        self.home = Period(0, 1)  # what is shown at first
        self.view = self.home
        self.pointer: QPoint | None = None
        self.grip: QPoint | None = None  # where the button went down, or where a drag has got to
        self.dragged = False

    def paint_lane(self, painter: QPainter, lane: int) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPoint) -> str:
        raise NotImplementedError

    def click(self, point: QPoint) -> None:
        raise NotImplementedError

    def lay_out(self, zones: dict[str | None, set[str]], bounds: Period | None, home: Period | None) -> None:
        """`zones` has each lane's camera, with the zones of its times. A view that the user has moved stays."""
        self.names = [printable(camera or UNKNOWN_CAMERA) for camera in zones]
        differ = len(set().union(*zones.values())) > 1
        self.zones = [", ".join(sorted(own)) for own in zones.values()] if differ else []
        widest = max(map(self.fontMetrics().horizontalAdvance, self.names + self.zones), default=0)
        self.names_width = min(widest, WIDEST_NAME) + 3 * GAP
        untouched = self.view == self.home or not (home and self.bounds)
        self.bounds = bounds
        self.home = home.inside(bounds) if home and bounds else Period(0, 1)
        self.fit_scroll_bar()
        self.show_period(self.home if untouched else self.view)

    @property
    def plot(self) -> QRect:
        """The part that is along the axis."""
        head = 2 * self.fontMetrics().height() + GAP
        width = self.viewport().width() - self.names_width - self.untimed_width if self.bounds else 0
        return QRect(self.names_width, head, max(width, 0), self.viewport().height() - head)

    @property
    def lane_height(self) -> int:
        """Lanes shrink to fit before they are scrolled."""
        least, most = self.lane_heights
        least = max(least, 2 * self.fontMetrics().height() + GAP if self.zones else 0)
        return min(max(self.plot.height() // max(len(self.names), 1), least), most)

    def lane_box(self, lane: int) -> QRect:
        plot = self.plot
        top = plot.top() + lane * self.lane_height - self.verticalScrollBar().value()
        return QRect(plot.left(), top, plot.width(), self.lane_height)

    def untimed_box(self, lane: int) -> QRect:
        box = self.lane_box(lane)
        left = box.left() + box.width()
        return QRect(left, box.top(), self.viewport().width() - left, box.height())

    def lane_at(self, point: QPoint) -> int | None:
        lane = (point.y() - self.lane_box(0).top()) // self.lane_height
        return lane if point.y() >= self.plot.top() and lane < len(self.names) else None

    @property
    def scale(self) -> float:
        """Pixels a second."""
        return max(self.plot.width(), 1) / self.view.length

    def x_of(self, time: float) -> int:
        return self.xs_of([time])[0]

    def xs_of(self, times: list[float]) -> list[int]:
        scale = self.scale
        return [self.names_width + round((time - self.view.start) * scale) for time in times]

    def time_of(self, x: float) -> float:
        return self.view.start + (x - self.names_width) / self.scale

    def show_period(self, period: Period) -> None:
        self.view = period.inside(self.bounds) if self.bounds else self.home
        self.view_changed.emit()
        self.viewport().update()

    def zoom(self, factor: float, around: float | None = None) -> None:
        around = (self.view.start + self.view.end) / 2 if around is None else around
        factor = min(factor, self.view.length / self.shortest)
        self.show_period(Period(*(around + (edge - around) / factor for edge in self.view)))

    def pan(self, share: float) -> None:
        """By that share of what is in view; earlier if it is negative."""
        self.show_period(Period(*(edge + share * self.view.length for edge in self.view)))

    def fit_scroll_bar(self) -> None:
        bar = self.verticalScrollBar()
        bar.setRange(0, max(len(self.names) * self.lane_height - self.plot.height(), 0))
        bar.setPageStep(self.plot.height())
        bar.setSingleStep(20)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_scroll_bar()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint_axis(painter)
            lanes = self.viewport().rect().adjusted(0, self.plot.top(), 0, 0)
            first = self.verticalScrollBar().value() // self.lane_height
            for lane in range(first, min(first + lanes.height() // self.lane_height + 2, len(self.names))):
                painter.setClipRect(lanes)
                self.paint_name(painter, lane)
                self.paint_lane(painter, lane)

    def paint_name(self, painter: QPainter, lane: int) -> None:
        box = self.lane_box(lane)
        painter.setPen(colours["line"])
        painter.drawLine(0, box.bottom(), self.viewport().width(), box.bottom())
        painter.setPen(colours["text"])
        lines = [self.names[lane], *self.zones[lane : lane + 1]]
        short = [self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, WIDEST_NAME + GAP) for line in lines]
        painter.drawText(
            QRect(GAP, box.top(), self.names_width, box.height()), Align.AlignVCenter, "\n".join(short).strip()
        )

    def paint_axis(self, painter: QPainter) -> None:
        plot = self.plot
        metrics = self.fontMetrics()
        line = metrics.height()
        foot = self.lane_box(len(self.names)).top()
        painter.fillRect(0, 0, self.viewport().width(), plot.top(), colours["window"])
        painter.fillRect(0, 0, self.names_width, foot, colours["window"])
        if self.untimed_width:
            column = QRect(self.untimed_box(0).left(), 0, self.viewport().width(), foot)
            painter.fillRect(column, colours["window"])
            painter.setPen(colours["text"])
            painter.drawText(column.left() + GAP, 2 * line, "No time")
        if not self.bounds:
            return
        painter.setClipRect(plot.left(), 0, plot.width(), max(foot, plot.top()))
        marks = ticks(self.view, plot.width() // (metrics.horizontalAdvance("00:00:00") + GAP))
        for tick in marks:
            x = self.x_of(tick.time)
            fits = plot.left() <= x <= plot.right() - metrics.horizontalAdvance(tick.text)
            painter.setPen(colours["line"])
            painter.drawLine(x, line + GAP, x, foot)
            painter.setPen(colours["quiet"])
            painter.drawText(x + 3, 2 * line, tick.text if fits else "")
        starts = {text: self.x_of(next(own).time) for text, own in groupby(marks, lambda tick: tick.above)}
        painter.setPen(colours["text"])
        for (text, x), following in zip(starts.items(), [*list(starts.values())[1:], 2 * self.width()]):
            left = min(max(x, plot.left()), following - metrics.horizontalAdvance(text) - GAP)
            painter.drawText(left + 3, line, text)

    def paint_out_of_view(self, painter: QPainter, lane: int, earlier: int, later: int) -> None:
        """Say how many lie beyond each end, so that an empty lane is not taken for none."""
        foot = self.lane_box(lane).adjusted(3, 0, -3, -2)
        painter.setPen(colours["quiet"])
        painter.drawText(foot, Align.AlignBottom | Align.AlignLeft, f"‹ {earlier:,} earlier" if earlier else "")
        painter.drawText(foot, Align.AlignBottom | Align.AlignRight, f"{later:,} later ›" if later else "")

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.tip_at(event.pos()), self.viewport())
            return True
        if event.type() == QEvent.Type.Leave:
            self.pointer = None
            self.viewport().update()
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.grip = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        self.dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position().toPoint()
        if self.grip is not None:
            moved = self.grip - self.pointer
            self.dragged = self.dragged or moved.manhattanLength() >= QApplication.startDragDistance()
            if self.dragged:
                self.grip = self.pointer
                self.verticalScrollBar().setValue(self.verticalScrollBar().value() + moved.y())
                self.pan(moved.x() / max(self.plot.width(), 1))
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self.grip is not None and not self.dragged
        self.grip = None
        if clicked:
            self.click(event.position().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel zooms, unless it is needed to scroll through the lanes. With Ctrl it always zooms."""
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()):
            self.pan(-turn.x() / 1200)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self.verticalScrollBar().maximum():
            self.zoom(ZOOM ** (turn.y() / 240), self.time_of(max(event.position().x(), self.names_width)))
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom(ZOOM)
            case Qt.Key.Key_Minus:
                self.zoom(1 / ZOOM)
            case Qt.Key.Key_Home:
                self.show_period(self.home)
            case Qt.Key.Key_Left:
                self.pan(-0.25)
            case Qt.Key.Key_Right:
                self.pan(0.25)
            case _:
                super().keyPressEvent(event)
