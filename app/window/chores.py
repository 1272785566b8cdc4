"""Work on a whole case: each asks what it needs, runs in the background, and says how it went."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from app.pdf import to_pdf
from app.window import dialogs
from app.window.dialogs import Form, PathField
from app.window.preview import Preview
from app.window.session import Session
from app.window.widgets import Choice
from app.wording import counted, log_line, printable, verification_lines
from faim_core.case import log
from faim_core.case.clocks import set_clock
from faim_core.case.verification import verify
from faim_core.model.card import card_lines
from faim_core.model.file import ModelFile

ERASE = (
    "This removes all that the case derived from {}: features, thumbnails, names, verdicts and places in saved "
    "results. The file itself stays, and is never indexed again. It cannot be undone."
)


class Chores(QObject):
    said = Signal(str)  # news for the top of the window
    erased = Signal()
    remodelled = Signal(object)  # the Case as it now is

    def __init__(self, page: QWidget, session: Session) -> None:
        super().__init__(page)
        self.page, self.session, self.case, self.worker = page, session, session.case, session.worker(thorough=True)
        self.worker.failed.connect(lambda: self.said.emit(""))

    def run(self, doing: str, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`then` may return news of how it went."""

        def finish(outcome: Any) -> None:
            self.said.emit("")
            self.session.reload()
            if isinstance(said := then(outcome), str):
                self.said.emit(said)

        self.said.emit(f"{doing}…")
        self.worker.submit(job, finish)

    def ask(self, title: str, text: str, fields: dict[str, QWidget], verb: str, action: Callable[[], object]) -> Form:
        dialogs.present(form := Form(self.page, title, text, fields, verb, action))
        return form

    def choose_folder(self) -> None:
        dialogs.choose_file(self.page, "Add a folder of crops", None, lambda path: self.add_folders([path]))

    def add_folders(self, folders: list[Path]) -> None:
        dialogs.present(Preview(self.page, self.session, folders))

    def list_skipped(self) -> None:
        lines = [f"{file['path']}: {file['reason']}" for file in self.session.status["skipped"]]
        dialogs.show_text(self.page, "Skipped files", lines or ["No file was skipped."])

    def show_card(self) -> None:
        dialogs.show_text(self.page, "Model card", card_lines(self.case.model.card))

    def show_log(self) -> None:
        def job() -> list[str]:
            with self.case.connect() as db:
                return [log_line(entry) for entry in log.entries(db)]

        self.run("Reading the log", job, lambda lines: dialogs.show_text(self.page, "Audit log", lines))

    def verify(self) -> None:
        self.run(
            "Verifying",
            lambda: verify(self.case),
            lambda found: dialogs.show_text(self.page, "Verification", verification_lines(found)),
        )

    def relink(self) -> None:
        sources = sorted(self.session.status["sources"], key=lambda source: source["online"])
        old = Choice("Source", {source["path"]: source["path"] for source in sources}, lambda _: None)
        new, partly = PathField("Its new place", None), QCheckBox("Go on if some files are missing or altered")

        def action() -> None:
            if not (old.value and new.path):
                return form.refuse("Choose a source and its new place.")
            request = (Path(old.value), new.path, partly.isChecked())

            def job() -> dict[str, Any]:
                from faim_core.case.relinking import relink  # like those below, slow to load, so the worker does it

                return relink(self.case, *request)

            self.run("Checking hashes", job, lambda found: f"Relinked {counted(found['matched'], 'file')}.")

        form = self.ask(
            "Relink",
            "Say where a source is now. Its files are recognised by their hashes.",
            {"&Source": old, "&New place": new, "": partly},
            "Relink",
            action,
        )

    def set_clock(self) -> None:
        def show(name: str) -> None:
            zone.setText(cameras[name]["zone"] or "")
            offset.setValue(cameras[name]["offset"])

        def action() -> None:
            request = (camera.value, zone.text().strip(), offset.value())

            def job() -> None:
                with self.case.connect() as db:
                    set_clock(db, *request)

            self.run("Setting the clock", job, lambda _: "The clock is set.")

        cameras = {each["name"]: each for each in self.session.status["cameras"] if each["name"]}
        camera, zone = (
            Choice("Camera", {name: name for name in cameras}, show),
            QLineEdit(placeholderText="Europe/London"),
        )
        offset = QSpinBox(minimum=-(10**9), maximum=10**9, suffix=" s")
        if cameras:
            show(camera.value)
        fields: dict[str, QWidget] = {"&Camera": camera, "Time &zone": zone, "&Offset": offset}
        self.ask("Camera clock", "The offset is added to what the camera's clock shows.", fields, "Set", action)

    def erase(self, path: Path) -> None:
        reason = QLineEdit(placeholderText="It stays in the log, so name nobody")

        def done(counts: dict[str, int]) -> str:
            self.erased.emit()
            return f"Erased {counted(counts['crops'], 'crop')}."

        def action() -> None:
            if not (why := reason.text().strip()):
                return form.refuse("Say why it is erased.")

            def job() -> dict[str, int]:
                from faim_core.case.erasure import erase

                return erase(self.case, [path], why)

            self.run("Erasing", job, done)

        form = self.ask("Erase", ERASE.format(path), {"&Reason": reason}, "Erase for good", action)

    def export(self) -> None:
        out = PathField("Report", "Reports (*.pdf *.html *.csv)", f"{self.case.folder}.pdf", new=True)
        unmask = QCheckBox("Show unmarked intermediaries, who may be bystanders")

        def action() -> None:
            request = (self.case, out.path or Path(), to_pdf, unmask.isChecked())

            def job() -> dict[str, Any]:
                from faim_core.case.report.export import export

                return export(*request)

            self.run(
                "Writing",
                job,
                lambda done: f"Wrote {done['path']}",
            )

        text = "The report holds every search and verdict of this case. End its name in .pdf, .html or .csv."
        self.ask("Export report", text, {"&File": out, "": unmask}, "Export", action)

    def change_model(self) -> None:
        def confirm(model: ModelFile) -> None:
            def job() -> object:
                from faim_core.case.remodelling import change_model

                return change_model(self.case, model.path)

            def action() -> None:
                self.run(
                    "Changing the model",
                    job,
                    self.remodelled.emit,
                )

            card = QPlainTextEdit("\n".join(map(printable, card_lines(model.card))), readOnly=True)
            self.ask(
                "Change the model",
                "Every source is indexed again. Searches and verdicts stay.",
                {"&Card": card},
                "Change and index",
                action,
            )

        dialogs.choose_file(
            self.page,
            "Choose a model",
            dialogs.MODELS,
            lambda path: self.run("Reading", lambda: ModelFile.open(path), confirm),
        )
