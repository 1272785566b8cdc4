"""The Coverage tab: when each camera has crops, by the hour."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import Signal

from app.window.case_state import CaseState
from app.window.charts.heat_map import HeatMap, Lane
from app.window.charts.page import ChartPage, camera_order, clock_warning
from app.window.widgets import label
from faim_core.case.case import Case
from faim_core.case.records.moments import looks_unset, time_at
from faim_core.case.records.time_axis import DAY, HOUR, LAST, Period, main_period
from faim_core.jobs import Job
from faim_core.text import counted

EMPTY = "Add a folder, and its crops are counted here by camera and hour."
BY_HOUR = (
    "The stronger the colour, the more crops, by each camera's corrected clock. A blank means no footage or nobody "
    "passing, and a search says nothing about it. Click a block to see its crops; drag to move along."
)
LOCAL = "Each lane is in its own local time, and their zones may differ, so one column need not be one moment."
NO_TIMES = "No crop has a time, so they are counted by camera alone. Click a camera to see its crops."


class Counted(NamedTuple):
    lanes: list[Lane]
    busiest: dict[int, int]  # the most crops of any camera in one hour, and in one day
    bounds: Period | None
    home: Period | None
    heading: str
    warnings: list[str]


def whole_days(first: float, last: float) -> Period:
    return Period(first // DAY * DAY, min((last // DAY + 1) * DAY, LAST))


def count(case: Case) -> Counted:
    """Call this in a worker."""
    cameras = sorted(case.hourly_coverage(), key=lambda own: camera_order(own.camera))
    lanes = [Lane(own) for own in cameras if own.hours or own.without_time]
    days: Counter[float] = Counter()
    busiest = {HOUR: 1, DAY: 1}
    for lane in lanes:
        own: Counter[float] = Counter()
        for hour, crops in zip(lane.hours, lane.coverage.hours.values()):
            own[hour // DAY * DAY] += crops
        days.update(own)
        busiest[HOUR] = max([busiest[HOUR], *lane.coverage.hours.values()])
        busiest[DAY] = max([busiest[DAY], *own.values()])
    bounds = whole_days(min(days), max(days)) if days else None
    home = whole_days(*main_period(days)) if days else None
    doubtful = {
        lane.coverage.camera: time_at(hour)
        for lane in lanes
        for hour in lane.hours[:1] + lane.hours[-1:]
        if looks_unset(time_at(hour)) or (home and not home.holds(hour))
    }
    warnings = [clock_warning(doubtful)]
    if frames := sum(each.whole_frames for each in cameras):
        warnings.append(f"Not counted: {counted(frames, 'whole frame')}. A search finds nobody in a whole frame.")
    crops = sum(lane.totals[-1] + lane.coverage.without_time for lane in lanes)
    known = sum(lane.coverage.camera is not None for lane in lanes)
    heading = counted(crops, "crop") + (f" from {counted(known, 'camera')}" if known == len(lanes) else "")
    return Counted(lanes, busiest, bounds, home, heading if lanes else "", warnings)


class CoverageView(ChartPage):
    chosen = Signal(object)  # a Filter

    def __init__(self, state: CaseState) -> None:
        self.chart = HeatMap()
        super().__init__(state, self.chart)
        self.heading = label(role="heading")
        self.head.insertWidget(0, self.heading, 1)
        self.chart.chosen.connect(self.chosen)
        state.contents_changed.connect(self.refresh)

    def read(self, job: Job) -> Counted:
        return count(self.case)

    def clear(self) -> None:
        self.present(Counted([], {}, None, None, "", []))

    def present(self, found: Counted) -> None:
        self.heading.setText(found.heading)
        self.chart.present(found.lanes, found.busiest, found.bounds, found.home)
        if found.lanes:
            self.show_chart(BY_HOUR if found.bounds else NO_TIMES, LOCAL if self.chart.zones else "", *found.warnings)
        else:
            self.show_empty(" ".join(found.warnings).strip() or EMPTY)
