"""Setting a camera's clock by saying what it showed at a known time."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from app.window.forms import WorkForm
from app.window.widgets import label
from faim_core.case.case import Case
from faim_core.case.records.status import CameraStatus
from faim_core.case.wording import clock_error

HOW = "Write both times like 2026-03-02 14:05:00."
TEXT = (
    "Take any moment whose true time you know, such as when the footage was collected, and say what the clock of {} "
    "showed then. All of its times are corrected by the difference, and reports give both times."
)


def typed_time(field: QLineEdit) -> datetime | None:
    """None unless it is a whole date and a time of day, with no zone."""
    text = field.text().strip()
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return time.replace(microsecond=0) if ":" in text and not time.tzinfo else None


def zone_field(zone: str | None, zones: list[str]) -> QLineEdit:
    field = QLineEdit(zone or "", placeholderText="Optional. Type a city, such as London", clearButtonEnabled=True)
    completer = QCompleter(zones, field)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    field.setCompleter(completer)
    return field


class ClockForm(WorkForm):
    def __init__(
        self,
        parent: QWidget,
        case: Case,
        camera: CameraStatus,
        first: datetime,
        zones: list[str],
        then: Callable[[object], object],
    ) -> None:
        """Both fields start at the corrected time `first`, as the clock is set now."""
        self.case = case
        self.name = str(camera.name)
        self.zones = zones
        self.then = then
        self.showed = QLineEdit(str(first - timedelta(seconds=camera.offset)))
        self.true = QLineEdit(str(first))
        self.zone = zone_field(camera.zone, zones)
        self.effect = label(role="strong", wrap=False)
        fields = {"&Camera showed": self.showed, "&True time": self.true, "&Zone of the true time": self.zone}
        text = TEXT.format(self.name)
        super().__init__(parent, "Set the clock", text, fields, "Set the clock", self.start, "clock-edit-outline")
        self.rows.insertRow(3, "", self.effect)
        for field in (self.showed, self.true):
            field.textChanged.connect(self.show_effect)
        self.show_effect()

    @property
    def offset(self) -> int | None:
        showed = typed_time(self.showed)
        true = typed_time(self.true)
        return int((true - showed).total_seconds()) if showed and true else None

    def show_effect(self) -> None:
        offset = self.offset
        error = clock_error(offset) if offset else "right"
        self.effect.setText(HOW if offset is None else f"So the clock is {error}.")

    def typed_zone(self) -> str:
        """A city stands for its zone, if only one zone is named after it."""
        typed = self.zone.text().strip()
        ending = f"/{typed}".casefold().replace(" ", "_")
        fitting = [zone for zone in self.zones if f"/{zone}".casefold().endswith(ending)]
        return fitting[0] if len(fitting) == 1 else typed

    def start(self) -> None:
        zone = self.typed_zone()
        offset = self.offset
        if offset is None:
            self.refuse(HOW)
        else:
            self.run(lambda _: self.case.set_clock(self.name, zone, offset), self.then)
