"""Setting a camera's clock by saying what it showed at a known time, and saying which time zone it stands in."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QWidget

from app.window.forms import WorkForm
from app.window.widgets import label
from faim_core.case.case import Case
from faim_core.case.records.status import CameraStatus
from faim_core.case.wording import UNITS, clock_error
from faim_core.jobs import Job
from faim_core.text import counted

HOW = "Write both times like 2026-03-02 14:05:00, or the error like 7 minutes slow."
CLOCK = (
    "Take any moment whose true local time you know, such as when the footage was collected, and say what the clock of "
    "{} showed then. All of its times are corrected by the difference, and reports give both times."
)
ZONE = (
    "Say in which time zone {} stands. Its times stay as they read, but can then be put in order with those of "
    "cameras in other zones. That works only if every camera has a zone."
)
NO_ERROR = "none"
AMOUNT = re.compile(r"(\d[\d,]{0,12}) ?(days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)\b[, ]*(?:and )?")
FURTHEST_AHEAD = timedelta(days=366)  # of this computer's clock, which may be wrong too


def typed_time(text: str) -> datetime | None:
    """None unless it is a whole date and a time of day, with no zone."""
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return time.replace(microsecond=0) if ":" in text and not time.tzinfo else None


def typed_error(text: str) -> int | None:
    """The seconds to add to a clock that is, say, "1 hour, 30 s fast". None if the text says anything else."""
    text = text.strip().lower()
    way = AMOUNT.sub("", text)
    if text == NO_ERROR:
        return 0
    if way not in ("slow", "fast") or way == text:
        return None
    lengths = {unit[0]: length for unit, length in UNITS.items()}
    seconds = sum(int(number.replace(",", "")) * lengths[unit[0]] for number, unit in AMOUNT.findall(text))
    return seconds if way == "slow" else -seconds


class ClockForm(WorkForm):
    """The two times give the error, which can also be typed by itself."""

    def __init__(
        self, parent: QWidget, case: Case, camera: CameraStatus, first: datetime, then: Callable[[object], object]
    ) -> None:
        """The times start at the corrected time `first`, as the clock is set now."""
        self.case = case
        self.name = str(camera.name)
        self.then = then
        self.showed = QLineEdit(str(first - timedelta(seconds=camera.offset)))
        self.true = QLineEdit(str(first))
        self.error = QLineEdit(placeholderText="Such as 7 minutes slow, or none")
        fields = {"&Camera showed": self.showed, "&True time": self.true, "Its &error": self.error}
        text = CLOCK.format(self.name)
        super().__init__(parent, "Set the clock", text, fields, "Set the clock", self.start, "clock-edit-outline")
        hint = label("If you know the error, just type it. “none” takes a correction away.", "quiet", wrap=False)
        self.rows.insertRow(4, "", hint)
        self.showed.textEdited.connect(self.follow_times)
        self.true.textEdited.connect(self.follow_times)
        self.error.textEdited.connect(self.follow_error)
        self.follow_times()

    def follow_times(self) -> None:
        self.refuse("")
        showed = typed_time(self.showed.text())
        true = typed_time(self.true.text())
        if not (showed and true):
            self.error.clear()
        else:
            self.error.setText(clock_error(int((true - showed).total_seconds())) if true != showed else NO_ERROR)

    def follow_error(self) -> None:
        """The times would no longer agree with it."""
        self.refuse("")
        self.showed.clear()
        self.true.clear()

    def start(self) -> None:
        offset = typed_error(self.error.text())
        true = typed_time(self.true.text())
        if offset is None:
            self.refuse(HOW)
        elif true and true > datetime.now() + FURTHEST_AHEAD:
            self.refuse(f"The true time is in {true.year}, which is still to come. Check its year.")
        else:
            self.run(lambda _: self.case.set_clock(self.name, offset=offset), self.then)


class ZoneForm(WorkForm):
    def __init__(
        self,
        parent: QWidget,
        case: Case,
        camera: CameraStatus,
        lacking: list[str],
        zones: list[str],
        then: Callable[[object], object],
    ) -> None:
        """`lacking` names the other cameras that have no zone."""
        self.case = case
        self.name = str(camera.name)
        self.lacking = lacking
        self.zones = zones
        self.then = then
        self.zone = QLineEdit(camera.zone or "", placeholderText="Type a city, such as London", clearButtonEnabled=True)
        completer = QCompleter(zones, self.zone)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.zone.setCompleter(completer)
        self.others = QCheckBox(f"Give it to the {counted(len(lacking), 'other camera')} without a zone too")
        text = ZONE.format(self.name)
        super().__init__(parent, "Time zone", text, {"&Zone": self.zone}, "Set the zone", self.start, "earth")
        self.rows.insertRow(2, "", self.others)
        self.rows.setRowVisible(2, bool(lacking))

    def typed_zone(self) -> str:
        """A city stands for its zone, if only one zone is named after it."""
        typed = self.zone.text().strip()
        ending = f"/{typed}".casefold().replace(" ", "_")
        fitting = [zone for zone in self.zones if f"/{zone}".casefold().endswith(ending)]
        return fitting[0] if len(fitting) == 1 else typed

    def start(self) -> None:
        zone = self.typed_zone()
        cameras = [self.name, *(self.lacking if zone and self.others.isChecked() else [])]

        def work(job: Job) -> None:
            for done, camera in enumerate(cameras):
                job.step("Setting zones", done, len(cameras))
                self.case.set_clock(camera, zone)

        self.run(work, self.then)
