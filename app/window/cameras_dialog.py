"""The case's cameras: renaming them, saying that two are one, and setting their clocks."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple
from zoneinfo import available_timezones

from PySide6.QtWidgets import QLineEdit, QWidget

from app.window import dialogs
from app.window.case_state import CaseState
from app.window.charts.page import camera_order
from app.window.clock_form import ClockForm, ZoneForm
from app.window.dialogs import Sheet
from app.window.forms import WorkForm, lend, while_open
from app.window.jobs import Worker
from app.window.tables import Table
from app.window.widgets import Choice, Notice, button, fill, label
from faim_core.case.case import Case
from faim_core.case.records.moments import looks_unset
from faim_core.case.records.status import CameraStatus
from faim_core.case.wording import clock_error
from faim_core.text import counted

HEADINGS = ("Camera", "Crops", "Corrected dates", "Its clock is", "Time zone")
TEXT = "Select a camera to rename it, to correct its clock, or to say that it is the same camera as another."
NAME_THEM = "To name their camera, right-click their folder under Sources, and choose “Read it again”."
SOME_ZONES = "Still without a time zone: {}. Give each one, or the timeline has to guess, and may be hours out."
RENAME = "The new name shows in results, the timeline and reports. No file is renamed."
MERGE = "Say that {} is the same camera as another. Its crops take the other's name and clock. This cannot be undone."


class Camera(NamedTuple):
    status: CameraStatus
    hours: list[datetime]  # the first and the last in which it has crops, if any has a time

    @property
    def cells(self) -> tuple[str, ...]:
        status = self.status
        dates = " to ".join(dict.fromkeys(str(hour.date()) for hour in self.hours)) or "no times"
        unset = "probably wrong" if any(map(looks_unset, self.hours)) else "not corrected"
        clock = clock_error(status.offset) if status.offset else unset
        return str(status.name), f"{status.crops:,}", dates, clock, status.zone or "not set"


class Listed(NamedTuple):
    cameras: list[Camera]
    unknown: int  # crops without a camera
    zones: list[str]

    @property
    def without_zone(self) -> list[str]:
        return [str(camera.status.name) for camera in self.cameras if not camera.status.zone]


def read_cameras(case: Case) -> Listed:
    """Call this in a worker."""
    hours = {own.camera: list(own.hours) for own in case.hourly_coverage()}
    statuses = sorted(case.status().cameras, key=lambda status: camera_order(status.name))
    cameras = [Camera(each, hours.get(each.name, [])[:1] + hours.get(each.name, [])[-1:]) for each in statuses]
    return Listed(
        cameras=[camera for camera in cameras if camera.status.name],
        unknown=sum(status.crops for status in statuses if not status.name),
        zones=sorted(available_timezones()),
    )


class CamerasDialog(Sheet):
    def __init__(self, parent: QWidget, state: CaseState, reader: Worker, writer: Worker) -> None:
        super().__init__(parent, "Cameras and clocks", 860, 480)
        self.state = state
        self.case = state.case
        self.reader = reader
        self.writer = writer
        self.listed = Listed([], 0, [])
        self.successor: str | None = None  # the camera to select after a change
        self.table = Table("Cameras", HEADINGS, 0)
        self.note = label("Reading the cameras…", "quiet")
        self.warning = Notice()
        self.outcome = Notice(role="success")
        self.rename = button("Rename…", self.ask_name, icon="pencil-outline")
        self.clock = button("Set the clock…", self.ask_clock, icon="clock-edit-outline")
        self.zone = button("Time zone…", self.ask_zone, icon="earth")
        self.merge = button("Merge…", self.ask_merge, icon="call-merge")
        fill(self.body, label(TEXT), self.table, self.note, self.warning, self.outcome, grow=self.table)
        fill(self.foot, self.rename, self.clock, self.zone, self.merge)
        self.table.selected.connect(self.enable_buttons)
        self.table.doubleClicked.connect(self.rename.click)
        while_open(self, state.log_grew, self.read)
        state.erased.connect(self.close_all)
        lend(reader, self)
        self.enable_buttons()
        self.read()

    @property
    def camera(self) -> Camera:
        return self.listed.cameras[self.table.row or 0]

    def close_all(self) -> None:
        for form in self.findChildren(WorkForm):
            form.reject()
        self.reject()

    def read(self) -> None:
        self.reader.submit(lambda _: read_cameras(self.case), self.present)

    def present(self, listed: Listed) -> None:
        selected = self.camera.status.name if self.table.row is not None else self.successor
        self.listed = listed
        names = [camera.status.name for camera in listed.cameras]
        row = names.index(selected) if selected in names else 0
        self.table.present([camera.cells for camera in listed.cameras], row)
        unknown = f"No camera is known for {counted(listed.unknown, 'crop')}. {NAME_THEM}" if listed.unknown else ""
        self.note.setText(unknown if names or unknown else "This case has no crops yet. Add a folder first.")
        lacking = len(listed.without_zone)
        self.warning.say(SOME_ZONES.format(counted(lacking, "camera")) if 0 < lacking < len(names) else "")

    def enable_buttons(self) -> None:
        usable = self.table.row is not None and not self.state.read_only
        self.rename.setEnabled(usable)
        self.clock.setEnabled(usable)
        self.zone.setEnabled(usable)
        self.merge.setEnabled(usable and len(self.listed.cameras) > 1)

    def show_form(self, form: WorkForm) -> None:
        self.outcome.hide()
        form.use(self.writer)
        dialogs.present(form)

    def finish(self, done: str, camera: str) -> None:
        """The buttons wait for the table, which still has the old name or clock."""
        self.outcome.say(done)
        self.successor = camera
        self.table.clearSelection()
        self.read()
        self.state.catch_up()

    def ask_name(self) -> None:
        old = str(self.camera.status.name)
        field = QLineEdit(old)
        field.selectAll()

        def start() -> None:
            name = field.text()
            form.run(lambda _: self.case.rename_camera(old, name), lambda new: self.finish(f"{old} is now {new}.", new))

        form = WorkForm(self, "Rename the camera", RENAME, {"&Name": field}, "Rename", start, "pencil-outline")
        self.show_form(form)

    def ask_merge(self) -> None:
        old = str(self.camera.status.name)
        others = [str(camera.status.name) for camera in self.listed.cameras if camera.status.name != old]
        choice = Choice("The same as", {None: "Choose a camera"} | {name: name for name in others})

        def start() -> None:
            into = choice.value
            if not into:
                form.refuse("Choose the other camera.")
                return
            done = f"{old} is merged into {into}."
            form.run(lambda job: self.case.merge_cameras(old, into, job), lambda _: self.finish(done, into))

        form = WorkForm(self, "Merge cameras", MERGE.format(old), {"&Same as": choice}, "Merge", start, "call-merge")
        self.show_form(form)

    def ask_clock(self) -> None:
        status, hours = self.camera
        name = str(status.name)

        def finish(_: object) -> None:
            self.finish(f"The clock of {name} is set. To take that back, set its error to “none”.", name)

        first = min(hours, default=datetime.now().replace(microsecond=0))
        self.show_form(ClockForm(self, self.case, status, first, finish))

    def ask_zone(self) -> None:
        status = self.camera.status
        lacking = [name for name in self.listed.without_zone if name != status.name]

        def finish(_: object) -> None:
            self.finish("The time zone is set.", str(status.name))

        self.show_form(ZoneForm(self, self.case, status, lacking, self.listed.zones, finish))
