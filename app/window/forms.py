"""Dialogs that wait for work in the background, and show its errors themselves so that nothing typed is lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QDialog

from app.window.case_state import CaseState
from app.window.dialogs import Form
from app.window.jobs import Work, Worker
from faim_core.jobs import Progress


def quiet_worker(state: CaseState) -> Worker:
    """It ends with the case, and leaves its failures to the dialog that borrows it."""
    worker = Worker(state)
    state.workers.append(worker)
    return worker


def lend(worker: Worker, dialog: QDialog) -> None:
    """Closing the dialog cancels its work, without waiting for that to stop."""
    dialog.finished.connect(worker.drop_replaceable)


def while_open(dialog: QDialog, signal: SignalInstance, slot: Callable[..., object]) -> None:
    """A closed dialog is deleted only later, and must start no work meanwhile."""
    signal.connect(slot)
    dialog.finished.connect(lambda: signal.disconnect(slot), Qt.ConnectionType.SingleShotConnection)


def announce(state: CaseState, done: str, warnings: Sequence[str]) -> None:
    """What comes with a warning is never shown as a plain success."""
    (state.failed if warnings else state.said).emit(" ".join([done, *warnings]))


class WorkForm(Form):
    """Its action calls `run` or `refuse`. It closes once the work has succeeded."""

    def use(self, worker: Worker) -> None:
        self.worker = worker
        worker.failed.connect(self.refuse)
        worker.progressed.connect(self.show_progress)
        lend(worker, self)

    def show_progress(self, progress: Progress) -> None:
        if self.worker.busy:
            share = f" {progress.done / progress.total:.0%}" if progress.total else ""
            self.confirm.setText(f"{progress.stage}…{share}")

    def submit(self) -> None:
        self.refuse("")
        self.action()

    def run(self, work: Work[Any], then: Callable[[Any], object]) -> None:
        verb = self.confirm.text()

        def finish(outcome: object) -> None:
            self.accept()
            then(outcome)

        def offer_again() -> None:
            self.confirm.setText(verb)
            self.confirm.setEnabled(True)

        self.confirm.setText("Working…")
        self.confirm.setEnabled(False)
        self.worker.submit(work, finish, offer_again)
