"""A row of limits by source, camera and time."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QDateTime, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QHBoxLayout, QVBoxLayout, QWidget

from app.window.case_state import CaseState, Contents
from app.window.widgets import Choice, fill, label, tooltip
from faim_core.case.records.settings import Filter

MINUTE = "yyyy-MM-dd HH:mm"
TIMED = "By each camera's corrected clock. Crops without a time are left out."
NO_TIMES = "No crop of this case has a time."
ALL_SOURCES: dict[str | None, str] = {None: "All sources"}
ALL_CAMERAS: dict[str | None, str] = {None: "All cameras"}


class FilterBar(QWidget):
    changed = Signal(object)  # a Filter, when the user changes it
    done = Signal()  # the keyboard can go back to the tiles

    def __init__(self, state: CaseState, *extras: QWidget) -> None:
        super().__init__()
        self.state = state
        self.source = Choice("Source", ALL_SOURCES, self.announce)
        self.camera = Choice("Camera", ALL_CAMERAS, self.announce)
        self.timed = QCheckBox("Limit time")
        self.timed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.timed.clicked.connect(self.announce)
        self.start = self.time_field("From")
        self.end = self.time_field("Until")
        self.period = QWidget()
        fill(QHBoxLayout(self.period), label("From"), self.start, label("until"), self.end, None, margin=0)
        self.period.hide()
        self.source.hide()
        row = fill(QHBoxLayout(), self.source, self.camera, self.timed, None, *extras)
        fill(QVBoxLayout(self), row, self.period, margin=6)
        state.contents_changed.connect(self.show_contents)

    def time_field(self, name: str) -> QDateTimeEdit:
        field = QDateTimeEdit(calendarPopup=True)
        field.setDisplayFormat(MINUTE)
        field.setKeyboardTracking(False)
        field.setAccessibleName(name)
        field.dateTimeChanged.connect(self.announce)
        field.lineEdit().returnPressed.connect(self.done)
        return field

    @property
    def only(self) -> Filter:
        if not self.timed.isChecked():
            return Filter(self.source.value, self.camera.value)
        start = f"{self.start.dateTime().toString(MINUTE)}:00"
        end = f"{self.end.dateTime().toString(MINUTE)}:59"
        return Filter(self.source.value, self.camera.value, start, end)

    def announce(self, _: object = None) -> None:
        self.period.setVisible(self.timed.isChecked())
        self.changed.emit(self.only)

    def set_period(self, start: str | None, end: str | None) -> None:
        """An end that is not given stays as it is."""
        with QSignalBlocker(self):
            for field, time in ((self.start, start), (self.end, end)):
                if time:
                    field.setDateTime(QDateTime.fromString(time[: len(MINUTE)], MINUTE))

    def present(self, only: Filter) -> None:
        """A search from the command can be limited to any folder, so a limit that is not on offer is added."""
        for choice, value in ((self.source, only.source), (self.camera, only.camera)):
            if value and value not in choice.options:
                choice.offer(choice.options | {value: value})
            choice.select(value)
        self.source.setVisible(len(self.source.options) > 2 or bool(only.source))
        self.timed.setChecked(bool(only.start or only.end))
        self.set_period(only.start, only.end)
        self.period.setVisible(self.timed.isChecked())

    def show_contents(self, contents: Contents) -> None:
        self.source.offer(ALL_SOURCES | {source.path: Path(source.path).name for source in self.state.sources})
        self.camera.offer(ALL_CAMERAS | {name: name for name in self.state.cameras})
        days = [day for _, day in contents.coverage if day]
        self.source.setVisible(len(self.source.options) > 2 or bool(self.source.value))
        self.timed.setEnabled(bool(days) or self.timed.isChecked())
        self.timed.setToolTip(tooltip(TIMED if days else NO_TIMES))
        if days and not self.timed.isChecked():
            self.set_period(f"{min(days)} 00:00", f"{max(days)} 23:59")
