"""A row of limits by source, camera and time."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QDateTime, Signal
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QHBoxLayout, QVBoxLayout, QWidget

from app.window.session import Contents, Session
from app.window.widgets import Choice, fill, label, tooltip
from faim_core.case.browsing import Filter

MINUTE = "yyyy-MM-dd HH:mm"


class FilterBar(QWidget):
    changed = Signal(object)  # a Filter, when the user changes it

    def __init__(self, session: Session, *extras: QWidget) -> None:
        super().__init__()
        self.source = Choice("Source", {None: "All sources"}, self.announce)
        self.camera = Choice("Camera", {None: "All cameras"}, self.announce)
        self.timed, self.period = QCheckBox("Limit time"), QWidget()
        self.timed.setToolTip(tooltip("By each camera's own clock. Crops without a time are left out."))
        self.start, self.end = (QDateTimeEdit(calendarPopup=True) for _ in range(2))
        for name, edit in (("From", self.start), ("Until", self.end)):
            edit.setDisplayFormat(MINUTE)
            edit.setKeyboardTracking(False)
            edit.setAccessibleName(name)
            edit.dateTimeChanged.connect(self.announce)
        self.timed.clicked.connect(self.announce)
        fill(QHBoxLayout(self.period), label("From"), self.start, label("until"), self.end, None, margin=0)
        self.period.hide()
        fill(
            QVBoxLayout(self),
            fill(QHBoxLayout(), self.source, self.camera, self.timed, None, *extras),
            self.period,
            margin=6,
        )
        session.contents_changed.connect(self.show_contents)

    def announce(self, _: object = None) -> None:
        self.period.setVisible(timed := self.timed.isChecked())
        times = (
            edit.dateTime().toString(MINUTE) + seconds if timed else None
            for edit, seconds in ((self.start, ":00"), (self.end, ":59"))
        )
        self.changed.emit(Filter(self.source.value, self.camera.value, *times))

    def set_period(self, start: str, end: str) -> None:
        self.blockSignals(True)
        for edit, time in ((self.start, start), (self.end, end)):
            edit.setDateTime(QDateTime.fromString(time[:16], MINUTE))
        self.blockSignals(False)

    def present(self, only: Filter) -> None:
        self.source.select(only.source)
        self.camera.select(only.camera)
        if only.start and only.end:
            self.set_period(only.start, only.end)
        self.timed.setChecked(bool(only.start))
        self.period.setVisible(bool(only.start))

    def show_contents(self, contents: Contents) -> None:
        sources, cameras = contents.status["sources"], contents.status["cameras"]
        self.source.offer({None: "All sources"} | {source["path"]: Path(source["path"]).name for source in sources})
        self.camera.offer(
            {None: "All cameras"} | {camera["name"]: camera["name"] for camera in cameras if camera["name"]}
        )
        if (days := [day for _, day in contents.coverage if day]) and not self.timed.isChecked():
            self.set_period(f"{min(days)} 00:00", f"{max(days)} 23:59")
