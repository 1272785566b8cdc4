"""Setting a camera's clock, and saying that two cameras are one."""

from __future__ import annotations

from PySide6.QtWidgets import QLineEdit, QSpinBox

from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form
from app.window.widgets import Choice
from faim_core.case.records.cameras import MOST_OFFSET

CLOCK = "The offset is added to what the camera's clock shows."
MERGE = "Say that two cameras are one. The first one's crops take the second's name and clock. It cannot be undone."
NO_CAMERA = "This case knows no camera. Index a source again with a name pattern or a CSV file."


class CameraActions(Actions):
    def set_clock(self) -> None:
        cameras = self.state.cameras
        zone = QLineEdit(placeholderText="Europe/London")
        offset = QSpinBox(minimum=-MOST_OFFSET, maximum=MOST_OFFSET, suffix=" s")

        def show_clock(name: str) -> None:
            zone.setText(cameras[name].zone or "")
            offset.setValue(cameras[name].offset)

        def start() -> None:
            name = camera.value
            zone_name = zone.text().strip()
            seconds = offset.value()
            self.run(
                "Setting the clock",
                lambda _: self.case.set_clock(name, zone_name, seconds),
                lambda _: self.say("The clock is set."),
            )

        if not cameras:
            self.state.failed.emit(NO_CAMERA)
            return
        camera = Choice("Camera", {name: name for name in cameras}, show_clock)
        show_clock(camera.value)
        fields = {"&Camera": camera, "Time &zone": zone, "&Offset": offset}
        dialogs.present(Form(self.page, "Camera clock", CLOCK, fields, "Set", start))

    def merge(self) -> None:
        names = {name: name for name in self.state.cameras}

        def start() -> None:
            old = camera.value
            new = into.value
            self.run(
                "Merging cameras",
                lambda job: self.case.merge_cameras(old, new, job),
                lambda _: self.say(f"Merged {old} into {new}."),
            )

        if not names:
            self.state.failed.emit(NO_CAMERA)
            return
        camera = Choice("Camera", names)
        into = Choice("Into", names)
        dialogs.present(Form(self.page, "Merge cameras", MERGE, {"&Camera": camera, "&Into": into}, "Merge", start))
