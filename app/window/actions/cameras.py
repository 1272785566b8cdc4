"""Opening the dialog of cameras and their clocks."""

from __future__ import annotations

from functools import cached_property

from app.window import dialogs
from app.window.actions.running import Actions
from app.window.cameras_dialog import CamerasDialog
from app.window.forms import quiet_worker
from app.window.jobs import Worker


class CameraActions(Actions):
    @cached_property
    def workers(self) -> tuple[Worker, Worker]:
        return self.state.worker(), quiet_worker(self.state)

    def manage(self) -> None:
        dialogs.present(CamerasDialog(self.page, self.state, *self.workers))
