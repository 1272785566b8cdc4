"""The Coverage tab's chart: the stronger the colour, the more crops a camera has at that time."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.window.charts.lanes import GAP, NO_ZONE, LaneChart
from app.window.theme import colours
from app.window.widgets import tooltip
from faim_core.case.records.coverage import CameraCoverage
from faim_core.case.records.moments import seconds_of, time_at
from faim_core.case.records.settings import Filter
from faim_core.case.records.time_axis import DAY, HOUR, LAST, STEPS, Period, day_text
from faim_core.text import counted

BLOCKS = [HOUR, *(step for step in STEPS if step >= DAY)]  # what one patch of colour can stand for
NARROWEST_DRAWN = 1.2  # pixels
NARROWEST_CLICKED = 5
NARROWEST_LABELLED = 34
SHADES = 255


class Lane:
    """One camera's counts, summed so that those of any period take two look-ups."""

    def __init__(self, coverage: CameraCoverage) -> None:
        self.coverage = coverage
        self.hours = list(map(seconds_of, coverage.hours))
        self.totals = [0, *accumulate(coverage.hours.values())]

    def counts(self, edges: Sequence[float]) -> list[int]:
        """Between each edge and the next."""
        before = [self.totals[bisect_left(self.hours, edge)] for edge in edges]
        return [later - earlier for earlier, later in pairwise(before)]


class Block(NamedTuple):
    lane: int
    period: Period
    crops: int


def shade(level: int) -> int:
    """Even one crop is plain to see beside none."""
    colour = QColor(colours["accent"])
    colour.setAlpha(45 + 165 * level // SHADES if level else 0)
    return colour.rgba()


def period_text(period: Period) -> str:
    first = time_at(period.start)
    last = time_at(min(period.end - 1, LAST))
    if period.length < DAY:
        return f"{day_text(first)}, {first:%H:%M} to {last:%H:%M}"
    return day_text(first) if period.length == DAY else f"{day_text(first)} to {day_text(last)}"


class HeatMap(LaneChart):
    chosen = Signal(object)  # a Filter
    shortest = 6 * HOUR

    def __init__(self) -> None:
        super().__init__("Coverage")
        self.lanes: list[Lane] = []
        self.busiest: dict[int, int] = {}  # the most crops of any camera in one hour, and in one day

    def present(self, lanes: list[Lane], busiest: dict[int, int], bounds: Period | None, home: Period | None) -> None:
        self.lanes = lanes
        self.busiest = busiest
        untimed = any(lane.coverage.without_time for lane in lanes)
        self.untimed_width = untimed * (self.fontMetrics().horizontalAdvance("000,000 crops") + 2 * GAP)
        zones = {lane.coverage.camera: {zone or NO_ZONE for zone in lane.coverage.zones} for lane in lanes}
        self.lay_out(zones, bounds, home)

    def block_length(self, narrowest: float) -> int:
        return next((block for block in BLOCKS if block * self.scale >= narrowest), BLOCKS[-1])

    def block_at(self, point: QPoint | None) -> Block | None:
        """An hour, or a day where hours are too narrow to point at."""
        if point is None or (lane := self.lane_at(point)) is None or not self.plot.contains(point):
            return None
        length = self.block_length(NARROWEST_CLICKED)
        start = int(self.time_of(point.x()) // length * length)
        (crops,) = self.lanes[lane].counts([start, start + length])
        return Block(lane, Period(start, start + length), crops)

    def paint_lane(self, painter: QPainter, lane: int) -> None:
        if untimed := self.lanes[lane].coverage.without_time:
            box = self.untimed_box(lane).adjusted(GAP, 0, 0, 0)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, counted(untimed, "crop"))
        if not self.bounds:
            return
        box = self.lane_box(lane).adjusted(0, 2, 0, -3)
        painter.setClipRect(self.plot)
        self.paint_counts(painter, self.lanes[lane], box)
        earlier, within, later = self.lanes[lane].counts([0, self.view.start - HOUR + 1, self.view.end, LAST])
        if not within:
            self.paint_out_of_view(painter, lane, earlier, later)
        if (block := self.block_at(self.pointer)) and block.lane == lane:
            painter.setPen(QPen(colours["text"], 2))
            painter.drawRect(self.box_of(block.period, box))

    def box_of(self, period: Period, lane: QRect) -> QRect:
        return QRect(QPoint(self.x_of(period.start), lane.top()), QPoint(self.x_of(period.end) - 1, lane.bottom()))

    def paint_counts(self, painter: QPainter, lane: Lane, box: QRect) -> None:
        """As one stretched row of pixels, which is far quicker than a rectangle for each hour."""
        length = self.block_length(NARROWEST_DRAWN)
        edges = range(int(self.view.start // length * length), int(self.view.end) + length + 1, length)
        counts = lane.counts(edges)
        most = self.busiest[min(length, DAY)]
        levels = bytes(count and max(round(SHADES * min(count / most, 1) ** 0.5), 1) for count in counts)
        row = QImage(levels, len(levels), 1, len(levels), QImage.Format.Format_Indexed8)
        row.setColorTable([shade(level) if level in levels else 0 for level in range(SHADES + 1)])
        painter.drawImage(self.box_of(Period(edges[0], edges[-1]), box), row)
        if length * self.scale >= NARROWEST_LABELLED:
            for start, count, level in zip(edges, counts, levels):
                painter.setPen(colours["on_accent" if level > 0.75 * SHADES else "text"])
                place = self.box_of(Period(start, start + length), box)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{count:,}" if count else "")

    def tip_at(self, point: QPoint) -> str:
        if block := self.block_at(point):
            crops = counted(block.crops, "crop") if block.crops else "No crops"
            return tooltip(self.names[block.lane], period_text(block.period), crops)
        lane = self.lane_at(point)
        return "" if lane is None else tooltip(self.names[lane])

    def click(self, point: QPoint) -> None:
        """A camera's name stands for all of its crops."""
        lane = self.lane_at(point)
        camera = None if lane is None else self.lanes[lane].coverage.camera
        block = self.block_at(point)
        if block and block.crops:
            start = time_at(block.period.start).isoformat(" ")
            end = time_at(min(block.period.end - 1, LAST)).isoformat(" ")
            self.chosen.emit(Filter(camera=camera, start=start, end=end))
        elif camera and not block:
            self.chosen.emit(Filter(camera=camera))
