"""Reading, checking and handing over what was done in a case."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form
from app.window.export_forms import OriginalsForm, ReportForm, ReportOrder, Subjects, read_subjects
from app.window.forms import announce, quiet_worker
from app.window.jobs import Worker
from app.window.log_dialog import LogDialog
from app.window.verification import VerificationDialog
from faim_core.jobs import Job
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.report.export import Written


class RecordActions(Actions):
    @cached_property
    def log_workers(self) -> tuple[Worker, Worker]:
        return quiet_worker(self.state), quiet_worker(self.state)

    @cached_property
    def reader(self) -> Worker:
        return self.state.worker()

    def show_log(self) -> None:
        dialogs.present(LogDialog(self.page, self.state, *self.log_workers))

    def verify(self) -> None:
        self.run(
            "Verifying",
            lambda job: self.case.verify(job=job),
            lambda found: dialogs.present(VerificationDialog(self.page, found)),
            writes=False,
        )

    def ask(self, make_form: Callable[[Subjects], Form]) -> None:
        def show(subjects: Subjects) -> None:
            form = make_form(subjects)
            self.state.erased.connect(form.reject)
            dialogs.present(form)

        self.reader.submit(lambda _: read_subjects(self.case), show)

    def export(self, subject: int | None = None) -> None:
        """Ask about a report, with that subject chosen. None stands for all."""
        self.ask(lambda subjects: ReportForm(self.page, self.case, subjects, subject, self.write_report))

    def write_report(self, order: ReportOrder) -> None:
        def write(job: Job) -> Written:
            return self.case.report(order.out, order.subject, order.show_links, job=job, analyst=order.analyst or None)

        def finish(written: Written) -> None:
            announce(self.state, f"Wrote {written.path}.", written.warnings)
            if order.then_open:
                QDesktopServices.openUrl(QUrl.fromLocalFile(written.path))

        self.run("Writing the report", write, finish)

    def export_originals(self, subject: int | None = None) -> None:
        self.ask(lambda subjects: OriginalsForm(self.page, self.case, subjects, subject, self.copy_originals))

    def copy_originals(self, folder: Path, subject: int | None) -> None:
        self.run(
            "Exporting originals",
            lambda job: self.case.export_originals(folder, subject, job=job),
            lambda done: announce(
                self.state, f"Copied {counted(done.files, 'original')} to {done.folder}.", done.warnings
            ),
        )
