"""The Timeline tab: the possible and unsure sightings of one subject or several, by camera and corrected time."""

from __future__ import annotations

from collections import Counter
from datetime import timezone

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QScrollArea, QWidget

from app.window.case_state import CaseState
from app.window.charts.marks import REFERENCE, Mark, Marked, read_marks
from app.window.charts.page import ChartPage, clock_warning
from app.window.charts.sightings import SightingChart, subject_icon
from app.window.widgets import fill, tooltip
from faim_core.case.records.moments import OneClock, looks_unset, on_one_clock, time_at
from faim_core.case.records.time_axis import main_period
from faim_core.jobs import Job
from faim_core.text import counted, printable

NONE_MARKED = "Mark candidates as possible or unsure, and they appear here, by camera and time."
NONE_TICKED = "No sighting of the ticked subjects is marked possible or unsure. Tick another subject above."
LONGEST_LABEL = 200  # pixels


def summary(marks: list[Mark], timed: int, clock: OneClock) -> str:
    """What the chart shows, claiming no more order than the times give."""
    references = sum(not mark.verdicts for mark in marks)
    sightings = counted(len(marks) - references, "marked sighting")
    if references:
        sightings += f" and {counted(references, REFERENCE)}"
    if not timed:
        return f"{sightings}, by camera. None has a time, so their order is unknown. Click one to open it."
    zone = (
        "as each camera's corrected clock has it" if clock.offset is None else f"on an axis in {timezone(clock.offset)}"
    )
    untimed = f" Without a time, and so set apart: {len(marks) - timed:,}." if timed < len(marks) else ""
    converted = " Each picture keeps its own local time, in the zone that its lane names." if clock.converted else ""
    return f"{sightings}, by camera and time, {zone}.{converted}{untimed} Click one to open it; drag to move along."


def zone_warning(clock: OneClock) -> str:
    if not clock.assumed or clock.offset is None:
        return ""
    return (
        f"The time zone of {counted(clock.assumed, 'sighting')} is unknown, so the order may be hours out. "
        f"It is taken to be {timezone(clock.offset)}. Give every camera a zone: Gallery menu, Cameras and clocks."
    )


class Timeline(ChartPage):
    sighting_chosen = Signal(object)  # a Verdict
    subject_chosen = Signal(int)  # by a click on its reference picture

    def __init__(self, state: CaseState) -> None:
        self.chart = SightingChart()
        super().__init__(state, self.chart)
        self.marked = Marked({}, [])
        self.subject: int | None = None  # the window's current one
        self.ticks: dict[int, bool] = {}  # the user's own, by subject
        self.boxes: dict[int, QCheckBox] = {}
        self.legend = QScrollArea(widgetResizable=True)
        self.legend.setFrameShape(QFrame.Shape.NoFrame)
        self.legend.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.legend.setFixedHeight(self.fit.sizeHint().height() + self.legend.horizontalScrollBar().sizeHint().height())
        self.legend.viewport().setAutoFillBackground(False)
        self.head.insertWidget(0, self.legend, 1)
        self.chart.chosen.connect(self.choose)
        state.log_grew.connect(self.refresh)

    def show_subject(self, subject: int | None) -> None:
        """It is shown beside those that the user has ticked. With None, all are."""
        if subject != self.subject:
            self.subject = subject
            self.ticks = {other: True for other, ticked in self.ticks.items() if ticked}
            self.refresh()

    def read(self, job: Job) -> Marked:
        return read_marks(self.case, job)

    def clear(self) -> None:
        self.present(Marked({}, []))

    def choose(self, mark: Mark) -> None:
        """That may change the window's subject, and those shown here stay so."""
        shown = [subject for subject in self.boxes if self.is_shown(subject)]
        if len(shown) > 1:
            self.ticks |= dict.fromkeys(shown, True)
        if mark.verdicts:
            self.sighting_chosen.emit(mark.verdicts[0])
        else:
            self.subject_chosen.emit(mark.subject)

    def is_shown(self, subject: int) -> bool:
        return self.ticks.get(subject, self.subject in (None, subject))

    def tick(self, subject: int, ticked: bool) -> None:
        self.ticks[subject] = ticked
        self.draw()

    def present(self, marked: Marked) -> None:
        self.marked = marked
        counts = Counter(mark.subject for mark in marked.marks if mark.verdicts)
        pictured = {mark.subject for mark in marked.marks}
        self.boxes = {
            subject: self.tick_box(subject, place, counts[subject])
            for place, subject in enumerate(marked.subjects)
            if subject in pictured
        }
        row = QWidget()
        fill(QHBoxLayout(row), *self.boxes.values(), None, margin=0, spacing=14)
        self.legend.setWidget(row)
        row.setAutoFillBackground(False)
        self.draw()

    def tick_box(self, subject: int, place: int, sightings: int) -> QCheckBox:
        name = printable(self.marked.subjects[subject])
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, LONGEST_LABEL)
        box = QCheckBox(f"{short.replace('&', '&&')} ({sightings:,})")
        box.setToolTip(tooltip(name))
        box.setIcon(subject_icon(place))
        box.setChecked(self.is_shown(subject))
        box.clicked.connect(lambda ticked: self.tick(subject, ticked))
        return box

    def draw(self) -> None:
        marks = [mark for mark in self.marked.marks if self.is_shown(mark.subject)]
        timed = {mark: time for mark in marks if (time := mark.time)}
        clock = on_one_clock(list(timed.values()))
        times: dict[Mark, float] = dict(zip(timed, clock.seconds))
        home = main_period(Counter(clock.seconds)) if times else None
        self.chart.present(marks, times, {subject: place for place, subject in enumerate(self.marked.subjects)}, home)
        if not marks:
            self.show_empty(NONE_TICKED if self.marked.marks else NONE_MARKED)
            return
        doubtful = {
            mark.crop.camera: time_at(seconds)
            for mark, seconds in times.items()
            if looks_unset(timed[mark]) or (home and not home.holds(seconds))
        }
        self.show_chart(summary(marks, len(times), clock), clock_warning(doubtful), zone_warning(clock))
