"""Reading, checking and handing over what was done in a case."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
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
from app.window.verification import VerificationDialog, findings
from faim_core.case.paths import resolved
from faim_core.errors import FaimError
from faim_core.files import check_new, replacing
from faim_core.jobs import Job
from faim_core.text import counted, printable

if TYPE_CHECKING:
    from faim_core.case.records.verification import Verification
    from faim_core.case.report.export import Written
    from faim_core.case.report.originals import Exported


class RecordActions(Actions):
    @cached_property
    def log_workers(self) -> tuple[Worker, Worker]:
        return quiet_worker(self.state), quiet_worker(self.state)

    @cached_property
    def reader(self) -> Worker:
        return self.state.worker()

    def show_log(self) -> None:
        dialogs.present(LogDialog(self.page, self.state, *self.log_workers))

    def verify(self, head: str | None = None) -> None:
        def work(job: Job) -> tuple[Verification, list[str]]:
            found = self.case.verify(head, job)
            return found, findings(self.case, found, head)

        def show(outcome: tuple[Verification, list[str]]) -> None:
            found, lines = outcome
            dialogs.present(VerificationDialog(self.page, found, lines, self.verify, partial(self.save_lines, lines)))

        self.run("Verifying", work, show, writes=False)

    def save_lines(self, lines: list[str], path: Path) -> None:
        """It never replaces a file, which might be an original."""

        def work(_: Job) -> None:
            check_new(path)
            if any(resolved(path).is_relative_to(source.path) for source in self.case.status().sources):
                raise FaimError(f"{path} lies in a source, and sources are only read. Save it elsewhere.")
            with replacing(path) as file:
                file.writelines(f"{printable(line)}\n".encode() for line in lines)

        self.run("Saving", work, lambda _: self.say(f"Wrote {path}."), writes=False)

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

    def copy_originals(self, folder: Path, subject: int | None, then_open: bool) -> None:
        def finish(done: Exported) -> None:
            announce(self.state, f"Copied {counted(done.files, 'original')} to {done.folder}.", done.warnings)
            if then_open:
                QDesktopServices.openUrl(QUrl.fromLocalFile(done.folder))

        self.run("Exporting originals", lambda job: self.case.export_originals(folder, subject, job=job), finish)
