"""Reading, checking and handing over what was done in a case."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox

from app.pdf import to_pdf
from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form, PathField
from app.wording import log_line, verification_lines

EXPORT = "The report holds every search and verdict of this case. End its name in .pdf, .html or .csv."


class RecordActions(Actions):
    def show_log(self) -> None:
        self.run(
            "Reading the log",
            lambda job: [log_line(entry) for entry in job.each("Reading the log", self.case.log())],
            lambda lines: dialogs.show_text(self.page, "Audit log", lines),
            writes=False,
        )

    def verify(self) -> None:
        self.run(
            "Verifying",
            lambda job: self.case.verify(job=job),
            lambda found: dialogs.show_text(self.page, "Verification", verification_lines(found)),
            writes=False,
        )

    def export(self) -> None:
        file = PathField("Report", "Reports (*.pdf *.html *.csv)", f"{self.case.folder}.pdf", new=True)
        unmask = QCheckBox("Show unmarked intermediaries, who may be bystanders")

        def start() -> None:
            out = file.path
            show_intermediaries = unmask.isChecked()
            if not out:
                form.refuse("Name the report's file.")
                return
            self.run(
                "Writing the report",
                lambda job: self.case.report(out, None, show_intermediaries, to_pdf, job),
                lambda written: self.say(" ".join([f"Wrote {written.path}.", *written.warnings])),
            )

        form = Form(self.page, "Export report", EXPORT, {"&File": file, "": unmask}, "Export", start)
        dialogs.present(form)
